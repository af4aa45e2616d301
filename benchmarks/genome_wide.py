"""The genome-wide model: against the release that trained on every candidate, and on very many sites."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from generated import many_sites_study
from harness import WORK, Rows, loopscope, real_study

RELEASE = "e5d2577"
_HERE = Path(__file__).parent
_SITES, _TRACKS = 150_000, 21


def _unpack_release() -> Path | None:
    """A folder from which Python imports the release as `loopscope`; None if git cannot give it."""
    if not shutil.which("git"):
        return None
    folder = (WORK / RELEASE).absolute()
    archive = folder.with_suffix(".zip")
    command = ["git", "archive", "--prefix=loopscope/", "-o", archive, RELEASE, "core", "dashboard", "data", "assets"]
    if subprocess.run(command, cwd=_HERE.parent, check=False).returncode:
        return None
    shutil.unpack_archive(archive, folder)
    (folder / "loopscope/__init__.py").touch()  # a regular package goes before the installed one
    return folder


def _trained(study: Path, cell: str, release: Path | None = None) -> dict[str, float]:
    environment = os.environ | ({"PYTHONPATH": str(release)} if release else {})
    command = [sys.executable, _HERE / "genome_step.py", study, cell, "release" if release else "current"]
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def _spelled(figures: dict[str, float]) -> str:
    return f"{figures['seconds']:.1f} s, average precision {figures['precision']:.4f}"


def genome() -> Rows:
    release = _unpack_release() if importlib.util.find_spec("cachetools") else None
    if not release:
        yield f"commit {RELEASE}", "skipped: it needs git, the repository's history and cachetools"
    # The release cannot open a later store, so each has its own study.
    study, released_study = real_study("genome"), real_study("genome-release")
    for cell in ("GM12878", "K562"):
        ours = _trained(study, cell)
        yield f"{cell}: genome-wide training", _spelled(ours)
        if release:
            theirs = _trained(released_study, cell, release)
            speed_up, change = theirs["seconds"] / ours["seconds"], ours["precision"] - theirs["precision"]
            yield f"{cell}: commit {RELEASE}", f"{_spelled(theirs)}; speed-up {speed_up:.1f}×, change {change:+.4f}"


def sites() -> Rows:
    folder = many_sites_study(_SITES, _TRACKS)
    shutil.rmtree(folder / "study.loopscope", ignore_errors=True)
    usage = loopscope("predict", folder, "--cell-line", "Dense", "-o", WORK / "predicted.bedpe")
    yield f"`predict` from the files of {_SITES:,} simulated sites and {_TRACKS} peak tracks", str(usage)

"""Writes an example study and gets its files."""

import csv
from pathlib import Path

from ...engine.progress import Reporter, quiet
from ...errors import InputError
from ...io.files import refuse_links, write_text
from ...io.text import read_text
from ..downloads import Download, copy_from, fetch
from ..location import STUDY_FILE
from ..shape_tables import cache_shape_tables
from ..study_file import read_study

EXAMPLES = ("simulated", "encode", "encode-reads")
_FOLDER = Path(__file__).parents[3] / "data" / "examples"


def _registered(folder: Path, study_text: str) -> list[Download]:
    """The registry's files that the study names."""
    with (_FOLDER / "registry.tsv").open() as registry:
        return [
            Download(row["url"], folder / row["file"], f"sha256:{row['sha256']}", int(row["bytes"]))
            for row in csv.DictReader(registry, delimiter="\t")
            if f'"{row["file"]}"' in study_text
        ]


def _get_files(downloads: list[Download], source: Path | None, report: Reporter) -> None:
    absent = [download for download in downloads if not download.path.is_file()]
    if source:
        copy_from(source, absent)
        cache_shape_tables(source)
    else:
        fetch(absent, report)


def write_example(name: str, folder: Path, source: Path | None = None, report: Reporter = quiet) -> Path:
    """The study file is written last, so that it never names files that failed to arrive."""
    if name not in EXAMPLES:
        raise InputError(f"Unknown example {name!r}. Choose from {', '.join(EXAMPLES)}.")
    path = folder / STUDY_FILE
    occupied = InputError(f"{path} holds another study, or one with your edits. Choose another folder.")
    if name == "simulated":
        from .simulated import write_simulated

        if not path.exists():
            for written in (*folder.glob("Sim?"), *folder.glob("Sim?/*")):  # its cell lines' folders and tracks
                refuse_links(written, folder)
            write_text(path, write_simulated(folder))
        elif not read_study(path).simulated:
            raise occupied
        return path
    text = (_FOLDER / f"{name}.toml").read_text("utf-8")
    if path.exists() and read_text(path) != text:
        raise occupied
    downloads = _registered(folder, text)
    for download in downloads:
        refuse_links(download.path.parent, folder)
    _get_files(downloads, source, report)
    write_text(path, text)
    return path

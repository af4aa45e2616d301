"""Every command, API call and dashboard action on three studies, and how building grows with the loops."""

import shutil
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from actions import Timings, dashboard_actions
from generated import scaled_study, variant_file
from harness import WORK, Rows, Usage, loopscope, real_study, timed

from loopscope.core import api
from loopscope.core.analyses.registry import ANALYSES
from loopscope.core.pairs.sites import Sites

MAIN = ("--subset", "all", "--algorithm", "xgboost")
BUILDS = {
    "files to XGBoost metrics": (*MAIN, "--no-importance"),
    "its importance, null and candidate scores": MAIN,
    "XGBoost on the other subsets": ("--algorithm", "xgboost", "--no-importance"),
    # The sequence models need a genome, and have their own benchmark.
    **{f"`--with {extra}`": (*MAIN, "--no-importance", "--with", extra) for extra in ANALYSES if extra != "sequence"},
}


def _built(folder: Path) -> dict[str, Usage]:
    return {what: loopscope("build", folder, *options) for what, options in BUILDS.items()}


def growth() -> Rows:
    usages = []
    for folder in (scaled_study(1), scaled_study(10)):
        shutil.rmtree(folder / "study.loopscope", ignore_errors=True)
        usages.append(_built(folder))
    yield from ((what, " → ".join(str(each[what]) for each in usages)) for what in BUILDS)


def _commands(study: api.Study) -> Timings:
    """Each is run as a command and as a call of the API, on a study that it has to open."""
    folder, cell, out = study.folder, study.cells[0], WORK / "output"
    line, genome = study.line(cell), study.spec.assembly if study.spec.assembly == "hg19" else None
    assembly = genome or study.locate(study.spec.assembly)
    loops, track = study.locate(line.loops[0].file), study.locate(list(line.tracks.values())[-1].file[0])
    variants = variant_file(study.run(Sites(cell)).sites, 100)
    plan = api.Plan(subsets=["all"], algorithms=["xgboost"])
    cases: dict[str, tuple[tuple[object, ...], Callable[[], object] | None]] = {
        "check": ((folder,), partial(api.check, folder)),
        "build": ((folder, *MAIN), partial(api.build, folder, plan)),
        "metrics": ((folder,), partial(api.metrics, folder)),
        "predict": ((folder, "--cell-line", cell), partial(api.predict, folder, cell)),
        "expression": ((folder,), partial(api.expression, folder)),
        "variants": ((folder, variants, "--cell-line", cell), partial(api.rank_variants, folder, cell, variants)),
        "loops": ((loops, "--assembly", assembly), partial(api.read_loops, loops, assembly)),
        "bin": ((track, loops, "--assembly", assembly, "-o", out), partial(api.bin_track, track, loops, assembly)),
        "export": ((folder, "--no-images", "-o", WORK / "export"), None),
    }
    for name, (arguments, call) in cases.items():
        yield f"`loopscope {name}`", {"": 1000 * min(loopscope(name, *arguments).seconds for _ in range(2))}
        if call:
            yield f"`{name}` through the API", {"": 1000 * timed(call)[0]}
    yield "`api.importance`", {"": 1000 * timed(partial(api.importance, folder, cell))[0]}
    yield "`export` with images", {"": 1000 * loopscope("export", folder, "-o", WORK / "export").seconds}


def _three(measure: Callable[[api.Study], Timings]) -> Rows:
    """Seconds on the simulated, the real and the large study. Of several cases, the median and the slowest."""
    loopscope("example", "simulated", simulated := WORK / "simulated")
    figures: dict[str, list[str]] = {}
    for folder in (simulated, real_study(), scaled_study(10)):
        _built(folder)
        for what, cases in measure(api.Study(folder)):
            slowest = max(cases, key=cases.__getitem__)
            worst = f" ({cases[slowest] / 1000:.2f})" * (len(cases) > 1)
            figures.setdefault(what, []).append(f"{statistics.median(cases.values()) / 1000:.2f}{worst}")
            print(f"{folder.name}, {what}: {figures[what][-1]} {slowest}", file=sys.stderr, flush=True)
    yield from ((what, f"{'; '.join(each)} s") for what, each in figures.items())


def commands() -> Rows:
    yield "`loopscope --help`", f"{min(loopscope('--help').seconds for _ in range(3)):.2f} s"
    shutil.rmtree(fresh := WORK / "fresh", ignore_errors=True)
    yield "`example simulated`", f"{loopscope('example', 'simulated', fresh).seconds:.1f} s"
    (fresh / "study.toml").unlink()
    yield "`init` on its files", f"{loopscope('init', fresh).seconds:.1f} s"
    shutil.rmtree(fresh)
    yield "`example encode --from`", f"{timed(lambda: real_study('fresh'))[0]:.1f} s"
    yield "a first `check` of it", f"{loopscope('check', fresh).seconds:.1f} s"
    yield from _three(_commands)


def actions() -> Rows:
    return _three(dashboard_actions)

"""An algorithm, an analysis, an input kind or a track format takes one new file and one registration.

Each test makes just that change to a copy of the core, and uses it in a new process.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from planted import edit

ROOT = Path(__file__).parents[1]

ALGORITHM = """
import numpy as np

from .base import Algorithm


class Centroids(Algorithm):
    name = "centroids"
    label = "Nearest centroid"
    defaults = {"sharpness": 1.0}
    has_importance = True

    def _learn(self, data, rows):
        values, labels = data.values[rows], data.targets[rows].astype(bool)
        self.direction = values[labels].mean(axis=0) - values[~labels].mean(axis=0)

    def predict(self, values):
        return 0.5 + np.arctan(self.settings["sharpness"] * values @ self.direction) / np.pi

    def importance(self):
        return self.direction**2

    def save(self):
        return {"direction": self.direction}

    def load(self, state):
        self.direction = state["direction"]
        return self
"""

ANALYSIS = """
from dataclasses import dataclass

import pandas as pd

from ..engine.parts import Part, Result
from ..engine.task import Task
from ..pairs.sites import Sites
from ..study.study import Study
from .analysis import Analysis, Stage


class Count(Result):
    sites = Part[int]()


@dataclass(frozen=True)
class CountSites(Task[Study, Count]):
    cell: str

    def describe(self):
        return "Counting sites"

    def inputs(self, study):
        return Sites(self.cell)

    def compute(self, study):
        return [Count.sites(len(study.run(Sites(self.cell)).sites))]


CENSUS = Analysis(
    "census",
    Stage(70, "Census"),
    lambda study, request: map(CountSites, request.cells),
    lambda study: pd.DataFrame({"sites": [study.stored(CountSites(cell)).sites for cell in study.cells]}),
)
"""

INPUT_KIND = """
from ...io.peaks import read_regions
from .one_file import OneFile

ISLANDS = OneFile("islands", read_regions, "islands")
"""

TRACK_FORMAT = """
import pandas as pd

from ..io.report import Report
from .format import TrackFormat
from .steps import IntervalTrack
from .text import PeakTable


def _digest(path, assembly, threads):
    rows = pd.read_json(path)
    return [PeakTable.peaks(rows), PeakTable.report(Report(path.name, "runs", len(rows)))]


def _open(digest, assembly, path):
    return IntervalTrack(PeakTable(digest).peaks, assembly)


RUNS = TrackFormat("runs", r"\\.runs$", "signal", _digest, _open)
"""


@pytest.fixture
def extended(tmp_path, planted):
    """Adds the file beside a registry, lists `name` there after `opening`, and returns what the program prints."""

    def run(folder, source, name, opening, program):
        package = tmp_path / "loopscope"
        shutil.copytree(ROOT / "core", package / "core")
        (package / "data").symlink_to(ROOT / "data")
        (package / "__init__.py").touch()
        (package / "core" / folder / "added.py").write_text(source)
        registry = package / "core" / folder / "registry.py"
        text = registry.read_text()
        assert text.count(opening) == 1
        registry.write_text(f"from .added import {name}\n" + text.replace(opening, f"{opening}{name}, "))
        command = [sys.executable, "-c", f"from loopscope.core import api\n{program}"]
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run(command, cwd=planted, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout.split()

    return run


def test_an_algorithm(extended, planted):
    edit(planted, "[algorithms.rf]", "[algorithms.centroids]\nsharpness = 0.001\n[algorithms.rf]")
    program = """
plan = api.Plan(subsets=["tf-anchors"], algorithms=["centroids"])
api.build(".", plan, jobs=1)
print(api.metrics(".").set_index("algorithm")["auroc"]["centroids"])
print(api.importance(".", "A", "tf-anchors", "centroids").sum(axis=1).idxmax(), api.build(".", plan))
"""
    auroc, *others = extended("learning/algorithms", ALGORITHM, "Centroids", "for algorithm in (", program)
    assert float(auroc) > 0.7
    assert others == ["REST", "0"]


def test_an_analysis(extended):
    program = """
from loopscope.core.analyses.plan import stages
from loopscope.core.analyses.registry import ANALYSES

api.build(".", api.Plan(subsets=["tf"], algorithms=["dt"], importance=False, extras=["census"]), jobs=1)
study = api.Study(".")
print(api.clean(study).removed, ANALYSES["census"].table(study)["sites"].item(), *stages(study)["Census"].extras)
"""
    assert extended("analyses", ANALYSIS, "CENSUS", "for analysis in (", program) == ["0", "360", "census"]


def test_an_input_kind(extended, planted):
    (planted / "study.toml").unlink()
    (planted / "cpg_islands.bed").write_text("chr1\t100\t900\nchr2\t100\t900\n")
    program = """
study = api.Study(api.init("."))
print(study.spec.file("islands"), *[each.report.kept for each in api.check(study) if each.role == "islands"])
"""
    found = extended("study/inputs", INPUT_KIND, "ISLANDS", "KINDS: tuple[InputKind, ...] = (", program)
    assert found == ["cpg_islands.bed", "2"]


def test_a_track_format(extended, planted):
    (planted / "study.toml").unlink()
    (planted / "A_MAX.runs").write_text('[{"chrom": "chr1", "start": 0, "end": 5000000, "value": 3.0}]')
    program = """
study = api.Study(api.init("."))
api.build(study, api.Plan(subsets=["tf"], algorithms=["dt"], importance=False), jobs=1)
print(*study.tracks(study.cells[0]), *api.metrics(study).query("subset == 'tf'")["algorithm"])
print(api.bin_track("A_MAX.runs", api.read_loops("A.bedpe", "toy.chrom.sizes"), "toy.chrom.sizes").max())
"""
    assert extended("tracks", TRACK_FORMAT, "RUNS", "FORMATS = (", program) == [
        "RAD21",
        "MAX",
        "REST",
        "YY1",
        "dt",
        "3.0",
    ]

"""A key covers all that decides a result. Tasks of every kind are computed under watch, and held to their keys."""

import ast
import json
import shutil
import sys
import threading
import zipfile
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tomlkit
from dotted import add_map
from every_kind import copy_inputs, every_task
from paired import add_to_planted
from planted import edit

from loopscope.core import api
from loopscope.core.analyses.prediction.fallback import shipped_model
from loopscope.core.analyses.prediction.tasks import Prediction
from loopscope.core.analyses.variants import stored
from loopscope.core.engine import store
from loopscope.core.engine.archive import write_archive
from loopscope.core.engine.results import Results
from loopscope.core.engine.task import Task
from loopscope.core.genome.windows import LAYOUTS, layout_edges
from loopscope.core.io.motif_matrix import CTCF_FILE
from loopscope.core.learning.algorithms.base import Estimator
from loopscope.core.learning.algorithms.registry import ALGORITHMS
from loopscope.core.learning.deep.anchors import AnchorNetwork
from loopscope.core.learning.deep.binding import BindingNetwork
from loopscope.core.study.examples.simulated_genome import write_genome
from loopscope.core.study.inputs.one_file import OneFile
from loopscope.core.study.schema import Settings
from loopscope.core.tracks.source import ReadTrackFile

pytestmark = pytest.mark.exhaustive

CORE = str(Path(api.__file__).parent)
MODULES = [module for name, module in list(sys.modules.items()) if name.startswith("loopscope.core.")]


@dataclass
class Trace:
    """What one `compute` touched."""

    tasks: set = field(default_factory=set)
    paths: set = field(default_factory=set)
    code: set = field(default_factory=set)
    classes: set = field(default_factory=set)  # of the tasks and estimators whose methods ran
    layouts: set = field(default_factory=set)

    def called(self, frame, event, argument):
        code = frame.f_code
        if not code.co_filename.startswith(CORE):
            return
        self.code.add(code)
        names = frame.f_locals
        if code in (Results.run.__code__, Results.shown.__code__, Results.current.__code__):
            self.tasks.add(names["task"])
        elif code is api.Study.existing.__code__:  # for the readers that open files in C
            self.paths.add(names["self"].locate(names["source"]))
        elif code is layout_edges.__code__:
            self.layouts.add(names["layout"])
        elif isinstance(names.get("self"), Estimator):
            self.classes.update(kind for kind in type(names["self"]).__mro__ if issubclass(kind, Estimator))
        elif isinstance(names.get("self"), Task):
            self.classes.add(type(names["self"]))


WATCHING = []  # an audit hook cannot be removed, so it looks here


def note_opened(event, arguments):
    if WATCHING and event == "open" and isinstance(arguments[0], str | Path):
        WATCHING[0].paths.add(Path(arguments[0]))


@contextmanager
def watched(trace):
    before = sys.gettrace(), threading.gettrace()
    WATCHING.append(trace)
    threading.settrace(trace.called)
    sys.settrace(trace.called)
    try:
        yield
    finally:
        sys.settrace(before[0])
        threading.settrace(before[1])
        WATCHING.clear()


@pytest.fixture(scope="module", autouse=True)
def brief_training():
    """A few steps run all of a network's code, and tracing makes each slow."""
    with pytest.MonkeyPatch.context() as patch:
        for network in (BindingNetwork, AnchorNetwork):
            patch.setitem(network.defaults, "most_steps", 2)
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The released study's inputs, with a matrix, read pairs, a map and the sequence of enough loops to train on."""
    folder = copy_inputs(tmp_path_factory.mktemp("keys") / "study")
    motifs = pd.read_csv(folder / "motifs.bed", sep="\t", names=["chrom", "start", "end", "name", "score", "strand"])
    sizes = {"chr1": 5_900_000, "chr2": 5_800_000, "chr3": 5_700_000}
    write_genome(folder / "toy.2bit", sizes, motifs, np.random.default_rng(0))
    shutil.copy(CTCF_FILE, folder / "own.jaspar")
    edit(folder, "simulated = true", 'simulated = true\ngenome = "toy.2bit"\nmotif_matrix = "own.jaspar"')
    return add_map(add_to_planted(folder), "A")


@pytest.fixture(scope="module")
def traces(folder):
    """Builds the study. Each task gets a new snapshot, in which no track is open yet."""
    sys.addaudithook(note_opened)
    study = api.Study(folder)
    tasks = every_task(study, Prediction("B", shipped_model(study, "B")))
    shutil.rmtree(folder / "study.loopscope/results")
    found = {}
    for task in tasks:
        study = api.Study(folder, threads=1)
        path = study.results.path(task)
        found[task] = Trace()
        with watched(found[task]):
            entries = list(task.compute(study))
        study.store.save(path, entries)
    return found


def shipped(kinds):
    """Without the classes that other tests define."""
    return sorted((kind for kind in kinds if kind.__module__.startswith("loopscope.")), key=str)


def keys_of(folder, tasks):
    keys = api.Study(folder).results.keys
    return {task: keys.of(task) for task in tasks}


def test_every_kind_of_task_is_covered(traces):
    assert set(map(type, traces)) == set(shipped(Task.kinds.values()))


def test_every_task_that_a_compute_runs_lies_beneath_its_key(folder, traces):
    keys = api.Study(folder).results.keys
    assert any(trace.tasks for trace in traces.values())
    outside = {task: trace.tasks - keys.beneath(task) for task, trace in traces.items()}
    assert not {task: others for task, others in outside.items() if others}


def test_every_file_that_a_compute_opens_lies_beneath_its_key(folder, traces):
    all_opened = set()
    for task, trace in traces.items():
        study = api.Study(folder)
        covered = {study.locate(study.spec.assembly)}

        def note(source, path, covered=covered, content_hash=study.store.content_hash):
            covered.add(path)
            return content_hash(source, path)

        study.store.content_hash = note
        covered.update(map(study.results.path, study.results.keys.beneath(task)))
        opened = {path for path in trace.paths if path.is_relative_to(folder)}
        assert opened <= covered, task
        all_opened |= opened
    assert all_opened >= {study.locate(source) for source in study.sources if source != study.spec.assembly}


def set_value(place, value, folder):
    table = document = tomlkit.parse((folder / "study.toml").read_text())
    for name in place[:-1]:
        table = table.setdefault(name, {})
    table[place[-1]] = value
    (folder / "study.toml").write_text(tomlkit.dumps(document))


def halve(source, folder):
    lines = (folder / source).read_bytes().splitlines(keepends=True)
    (folder / source).write_bytes(b"".join(lines[: len(lines) // 2]))


def rename(source, name, folder):
    (folder / source).rename(folder / name)
    edit(folder, source, name)


def another(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value * 2 or 1
    return [*value, 3] if isinstance(value, list | tuple) else "another"


RETYPED = {"A_REST.narrowPeak": "A_REST.broadPeak", "B_REST.narrowPeak": "B_REST.bed", "B_YY1.narrowPeak": "B_YY1.bg"}


def changes(folder):
    """By name. Any of them can be made together, in this order."""
    study = api.Study(folder, read_only=True)
    values = {("settings", name): another(getattr(study.settings, name)) for name in Settings.model_fields}
    for name, algorithm in ALGORITHMS.items():
        settings = dict.fromkeys(sorted(algorithm.tunable), 1) | dict(algorithm.defaults)
        values |= {("algorithms", name, setting): another(value) for setting, value in settings.items()}
    groups = {"RAD21": "other", "REST": "architectural", "H3K4me3": "tf", "DNase": "rna", "YY1": "histone"}
    values |= {("groups", track): group for track, group in groups.items()}
    values |= {
        ("simulated",): False,
        ("expression",): {"file": "levels.tsv", "class_column": "kind"},
        ("cell_lines", "A", "combine"): "union",
        ("cell_lines", "A", "expression_column"): "B",
        ("cell_lines", "A", "sites"): "REST",
        ("cell_lines", "Paired", "calling", "max_fdr"): 1e-20,
    }
    found = {".".join(place): partial(set_value, place, value) for place, value in values.items()}
    found |= {f"content of {source}": partial(halve, source) for source in study.sources}
    return found | {source: partial(rename, source, name) for source, name in RETYPED.items()}


def after(task, made):
    """A file's own task follows it to its new name."""
    if isinstance(task, ReadTrackFile) and task.source in made:
        return ReadTrackFile(RETYPED[task.source])
    return task


def parts_of(path):
    """Without the time taken, and without a file's name: files of the same content share a result."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if name != "seconds.json"}
    if "report.json" in parts:
        parts["report.json"] = json.loads(parts["report.json"]) | {"file": ""}
    return parts


def test_a_change_to_the_study_changes_the_key_or_leaves_the_result_equal(folder, traces, tmp_path):
    """Each task is computed once more, after all those changes together that its key ignores one by one."""
    keys, possible, ignored = keys_of(folder, traces), changes(folder), defaultdict(list)
    for name, change in possible.items():
        changed = shutil.copytree(folder, tmp_path / name, ignore=shutil.ignore_patterns("*.loopscope"))
        change(changed)
        study = api.Study(changed, read_only=True)
        for task in traces:
            with suppress(api.InputError):  # the task has no meaning any more
                if study.results.keys.of(after(task, [name])) == keys[task]:
                    ignored[task].append(name)
    assert set(ignored) == set(traces)

    for number, made in enumerate(dict.fromkeys(map(tuple, ignored.values()))):
        changed = shutil.copytree(folder, tmp_path / str(number), ignore=shutil.ignore_patterns("locks"))
        for name in made:
            possible[name](changed)
        study = api.Study(changed, threads=1)
        for task in (after(task, made) for task in traces if tuple(ignored[task]) == made):
            write_archive(tmp_path / "again.zip", task.compute(study))
            assert parts_of(tmp_path / "again.zip") == parts_of(study.results.path(task)), (task, made)
        shutil.rmtree(changed)


def assert_keys_change(folder, tasks, change, what):
    """Returns whether there was any such task."""
    before = keys_of(folder, tasks)
    with pytest.MonkeyPatch.context() as patch:
        change(patch)
        now = keys_of(folder, tasks)
    assert not [task for task in tasks if now[task] == before[task]], what
    assert all(now[task].subject == before[task].subject for task in tasks), what  # or stored results would vanish
    return bool(tasks)


def descendants(kind):
    return {kind}.union(*map(descendants, kind.__subclasses__()))


@pytest.mark.parametrize("kind", shipped({*Task.kinds.values(), *descendants(Estimator)}))
def test_the_version_of_a_task_or_estimator_is_in_the_key_of_all_that_run_its_code(folder, traces, kind):
    tasks = [task for task, trace in traces.items() if kind in trace.classes]
    assert assert_keys_change(folder, tasks, lambda patch: patch.setattr(kind, "version", kind.version + 1), kind)


def test_the_version_of_a_reader_is_in_the_key_of_all_that_run_it(folder, traces):
    """Formats that share their code are raised together."""
    readers = defaultdict(list)
    for form in {task.format(api.Study(folder)) for task in traces if isinstance(task, ReadTrackFile)}:
        readers[form.digest].append(form)
        readers[form.open].append(form)
    for kind in OneFile.declared.values():
        if kind.files(api.Study(folder).spec, "A"):
            readers[kind.read].append(kind)
    for reader, owners in readers.items():

        def change(patch, owners=owners):
            for owner in owners:
                patch.setitem(vars(owner), "version", owner.version + 1)

        tasks = [task for task, trace in traces.items() if reader.__code__ in trace.code]
        assert assert_keys_change(folder, tasks, change, owners), owners


def version_constants():
    """Each with the module that defines it. The store's format decides no result, and a ranking is no task."""
    for module in MODULES:
        for node in ast.parse(Path(module.__file__).read_text()).body:
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else ""
            if name.endswith("VERSION") and module not in (store, stored):
                yield pytest.param(module, name, id=f"{module.__name__}.{name}")


@pytest.mark.parametrize(("module", "name"), list(version_constants()))
def test_a_version_constant_is_in_the_key_of_all_that_run_its_module(folder, traces, module, name):
    def change(patch):
        importers = [other for other in MODULES if name != "VERSION" and hasattr(other, name)]
        for holder in {module, *importers}:
            patch.setattr(holder, name, getattr(holder, name) + 1)

    tasks = [task for task, trace in traces.items() if any(code.co_filename == module.__file__ for code in trace.code)]
    assert assert_keys_change(folder, tasks, change, name)


def test_the_graded_edges_are_in_the_key_of_all_that_use_them(folder, traces):
    tasks = [task for task, trace in traces.items() if "graded" in trace.layouts]
    edges = LAYOUTS["graded"] | {77}
    assert assert_keys_change(folder, tasks, lambda patch: patch.setitem(LAYOUTS, "graded", edges), "graded")

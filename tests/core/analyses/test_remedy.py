"""The command that a read-only dashboard names must build what is missing."""

import shlex

import pytest
from planted import add_expression, cli, write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.diagnostics import Unsnapped
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.importance import Importance
from loopscope.core.analyses.balanced.permutation import Permutation
from loopscope.core.analyses.balanced.selection import Selection
from loopscope.core.analyses.expression.fits import ExpressionFit
from loopscope.core.analyses.remedy import build_command
from loopscope.core.analyses.transfer.fits import Transfer
from loopscope.core.features.subsets import ALL, custom_subset, save_subset
from loopscope.core.study.study import Study

SMALLEST = "--cell-line A --subset all --algorithm xgboost"


@pytest.fixture
def folder(tmp_path):
    return write_planted(tmp_path, A={}, B={})


def test_the_command_asks_for_no_more_than_is_needed(folder):
    study = Study(add_expression(folder, A=["H3K4me3"]), read_only=True)
    expected = {
        Fit("A"): f"{SMALLEST} --no-importance",
        Importance("A", ALL, "xgboost"): SMALLEST,
        ExpressionFit("A"): f"{SMALLEST} --with expression --no-importance",
        Selection("A"): f"{SMALLEST} --with selection --no-importance",
        Unsnapped("A", "outer"): f"{SMALLEST} --with checks --no-importance",
        Transfer(("B",), Fit("A")): f"{SMALLEST} --with transfer --no-importance",
    }
    for task, options in expected.items():
        assert build_command(study, [task]) == f"loopscope build study.toml {options}"


def test_running_the_command_builds_the_results(folder, monkeypatch):
    mine = custom_subset("Ann's <best> two", ["RAD21", "REST"], [(450, 550)])
    save_subset(api.Study(folder), mine)
    fit = Fit("B", mine, "dt", negatives="rewired", layout="targetfinder")
    tasks = [fit, Permutation(fit), Transfer(("A",), fit)]
    program, *arguments = shlex.split(build_command(Study(folder, read_only=True), tasks))
    monkeypatch.chdir(folder)
    assert program == "loopscope" and cli(*arguments, "--jobs", "1").returncode == 0
    assert all(map(api.Study(folder).stored, tasks))


def test_nothing_is_promised_that_no_build_makes(folder):
    assert build_command(Study(folder, read_only=True), [Fit("A", custom_subset("never saved", ["REST"]))]) is None

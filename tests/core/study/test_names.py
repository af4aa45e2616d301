import shutil

import pandas as pd
import pytest
from planted import add_expression, edit, write_planted

from loopscope.core import api
from loopscope.core.analyses.differences.tasks import Differences
from loopscope.core.analyses.expression.fits import ExpressionFit
from loopscope.core.analyses.plan import stages
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.analyses.reachable import reachable_tasks
from loopscope.core.features.subsets import ALL, find_subset
from loopscope.core.pairs.sites import site_track

TRANSFER = api.Plan(subsets=["all"], algorithms=["dt"], extras=["transfer", "differences"])


@pytest.fixture
def two(tmp_path):
    return write_planted(tmp_path / "two", A={}, B={})


@pytest.mark.exhaustive
def test_another_case_in_one_line_changes_no_number(two, tmp_path):
    other = shutil.copytree(two, tmp_path / "other")
    edit(other, 'RAD21 = "B', 'Rad21 = "B')
    edit(other, 'REST = "B', 'Rest = "B')
    for folder in (two, other):
        api.build(folder, TRANSFER)
    columns = ["cell_line", "trained_on", "auroc"]
    assert len(api.metrics(two, transfer=True)) == 2
    pd.testing.assert_frame_equal(*(api.metrics(folder, transfer=True)[columns] for folder in (two, other)))
    pd.testing.assert_frame_equal(api.predict(two, "B", ["A"]), api.predict(other, "b", ["a"]))
    assert api.importance(other, "b", algorithm="dt", protocol="strict").index.tolist() == ["Rad21", "Rest", "YY1"]


def test_groups_sites_subsets_and_options_match_in_any_case(two):
    add_expression(two, A=["H3K4me3"], B=["h3k4ME3"])
    edit(two, 'REST = "B', 'Rest = "B')
    edit(two, "[algorithms.rf]", '[groups]\nrest = "architectural"\n[algorithms.rf]')
    edit(two, 'loops = "B.bedpe"', 'loops = "B.bedpe"\nsites = "yy1"')
    api.add_subset(two, "mine", ["rEST"])
    study = api.Study(two)
    assert study.group("REST") == study.group("Rest") == "architectural"
    assert site_track(study, "B") == "YY1" and "yy1" not in study.sources
    assert [find_subset(study, "mine").tracks_in(study, cell) for cell in "AB"] == [["REST"], ["Rest"]]
    assert default_prediction(study, "b", ["a"], ["rest"]).model.tracks == ("Rest",)
    assert default_prediction(study, "a", ["A"]) == default_prediction(study, "A")
    assert Differences(("A", "B"), predicted=True).predictions(study)[0].model.tracks == ("RAD21", "Rest")
    assert ExpressionFit("B", subset="promoter", trained_on="A").tracks(study) == ["h3k4ME3"]
    assert api.Plan(cell_lines=["b"]).tasks(study) == api.Plan(cell_lines=["B"]).tasks(study)


def test_two_tracks_of_one_line_that_differ_in_case_stay_apart(two):
    edit(two, 'RAD21 = "A', 'Rad21 = "A_YY1.narrowPeak"\nRAD21 = "A')
    edit(two, "[algorithms.rf]", '[groups]\nRad21 = "tf"\n[algorithms.rf]')
    study = api.Study(two)
    assert study.track("A", "Rad21") != study.track("A", "RAD21")
    assert (study.group("Rad21"), study.group("RAD21")) == ("tf", "architectural")
    assert ALL.tracks_in(study, "A", "B") == ALL.tracks_in(study, "B", "A") == ["RAD21", "REST", "YY1"]
    assert site_track(study, "A") == "Rad21"  # the first, on which stored results rest


@pytest.mark.parametrize("loops", ['loops = "B.bedpe"', ""])
def test_a_prediction_from_no_track_is_an_error_that_stops_no_build(two, loops):
    add_expression(two, A=["H3K4me3"], B=["H3K4me3"])
    edit(two, 'RAD21 = "B', 'cohesin = "B')
    edit(two, 'loops = "B.bedpe"', f'{loops}\nsites = "cohesin"')
    with pytest.raises(api.InputError, match=r"share no architectural track.*B has none; A has RAD21.*one name"):
        api.predict(two, "B", ["A"])
    study = api.Study(two)
    tasks = [task for plan in stages(study).values() for task in plan.tasks(study)]
    assert all(study.results.keys.of(task) for task in [*tasks, *reachable_tasks(study)])
    assert default_prediction(study, "A") in [getattr(task, "prediction", None) for task in tasks]
    with pytest.raises(api.InputError, match="no track for"):
        study.run(ExpressionFit("A", subset="repressive"))

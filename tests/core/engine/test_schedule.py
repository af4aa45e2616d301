import pytest
from building import numbers

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.engine.runner import run_tasks
from loopscope.core.engine.schedule import missing
from loopscope.core.features.columns import TrackColumns
from loopscope.core.features.subsets import STANDARD
from loopscope.core.io import limits
from loopscope.core.pairs.sample import Sample


def test_a_second_build_does_nothing_and_a_changed_track_redoes_only_its_own(planted):
    plan = api.Plan(subsets=["architectural", "tf"], algorithms=["xgboost"], importance=False)
    assert api.build(planted, plan) > 0
    (planted / "A_YY1.narrowPeak").touch()
    assert api.build(planted, plan) == 0
    (planted / "A_YY1.narrowPeak").write_text("chr1\t5\t500\n")
    assert "tf" not in set(numbers(planted)["subset"])
    study = api.Study(planted)
    todo = missing(study.results, plan.tasks(study))
    assert [type(task).__name__ for task in todo] == ["ReadTrackFile", TrackColumns.__name__, "Fit"]
    assert todo[-1].subset == STANDARD["tf"]


def test_a_step_that_cannot_fit_is_refused_before_any_training(planted, monkeypatch):
    study, small, large = api.Study(planted), Fit("A"), Fit("A", algorithm="svm")
    monkeypatch.setattr(Fit, "memory", lambda fit, _: 1e15 if fit == large else 1)
    monkeypatch.setattr(limits, "GB", 1e16)  # so that no worker starts
    with pytest.raises(api.InputError, match="needs about"):
        run_tasks(study, [small, large], jobs=1)
    assert not study.stored(small)


def test_a_step_is_judged_by_its_real_rows_on_one_thread(planted, monkeypatch):
    study = api.Study(planted, threads=2)
    monkeypatch.setattr(Fit, "memory", lambda *_: 1 if study.stored(Sample("A")) and study.threads == 1 else 1e15)
    monkeypatch.setattr(limits, "GB", 1e16)
    run_tasks(study, [Fit("A")])
    assert study.stored(Fit("A"))

from building import numbers

from loopscope.core import api
from loopscope.core.engine.schedule import missing
from loopscope.core.features.columns import TrackColumns
from loopscope.core.features.subsets import STANDARD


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

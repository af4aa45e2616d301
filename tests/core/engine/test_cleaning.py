"""`loopscope clean` removes only what can never show again."""

import shutil

import pandas as pd
import pytest
from building import QUICK, numbers
from every_kind import remove_inputs
from planted import cli, edit

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.features.subsets import saved_subsets
from loopscope.core.pairs.sample import Sample
from loopscope.core.pairs.sites import Sites


def stored(folder):
    return set(folder.glob("study.loopscope/*/*/*.zip"))


def test_results_of_old_inputs_go_and_a_build_then_has_nothing_to_do(planted):
    api.build(planted, QUICK)
    api.add_subset(planted, "mine", ["REST"])
    old = stored(planted)
    (planted / "A_YY1.narrowPeak").write_text("chr1\t5\t500\n")
    api.build(planted, QUICK)
    before, both = numbers(planted), stored(planted)
    done = cli("clean", planted)
    removed = both - stored(planted)
    assert removed <= old
    assert sorted(path.parent.name for path in removed) == ["Fit", "Fit", "ReadTrackFile", "TrackColumns"]
    assert done.stderr.startswith("Removed 4 results") and f"{len(both) - 4} stay" in done.stderr
    assert api.build(planted, QUICK) == 0
    pd.testing.assert_frame_equal(numbers(planted), before)
    assert list(saved_subsets(api.Study(planted))) == ["mine"]


def test_earlier_results_stay_until_they_are_replaced(planted, monkeypatch):
    api.build(planted, QUICK)
    count = len(stored(planted))
    monkeypatch.setattr(Sites, "version", Sites.version + 1)
    assert api.clean(planted).removed == 0
    steps = api.build(planted, QUICK)
    size = sum(path.stat().st_size for path in stored(planted))
    done = api.clean(planted)
    assert (done.removed, done.kept) == (steps, count)
    assert done.freed == size - sum(path.stat().st_size for path in stored(planted))
    assert api.build(planted, QUICK) == 0


def test_a_prediction_from_chosen_tracks_stays(planted):
    api.predict(planted, "A", tracks=["REST"])
    assert api.clean(planted).removed == 0
    study = api.Study(planted)
    assert study.stored(default_prediction(study, "A", tracks=["REST"]))


def test_the_results_of_a_renamed_cell_line_stay(planted):
    api.build(planted, QUICK)
    edit(planted, "cell_lines.A", "cell_lines.Renamed")
    assert api.clean(planted).removed == 0
    assert api.build(planted, QUICK) == 0


@pytest.mark.parametrize("with_inputs", [True, False])
def test_a_released_store_loses_nothing(released, with_inputs):
    if not with_inputs:
        remove_inputs(released)
    before = stored(released)
    assert api.clean(released).removed == 0
    assert stored(released) == before


def test_a_half_replaced_store_keeps_what_shows_and_what_that_was_made_from(released):
    study = api.Study(released)
    replaced = study.stored(Fit("A", algorithm="dt")).path
    study.run(Fit("A", algorithm="dt"))
    before, files = api.metrics(released), stored(released)
    api.clean(released)
    assert files - stored(released) == {replaced}
    pd.testing.assert_frame_equal(api.metrics(released), before)
    assert study.results.basis(study.stored(Fit("A")), Sample("A")).earlier


def test_results_stay_when_the_input_files_are_absent(planted):
    api.build(planted, QUICK)
    before = numbers(planted)
    remove_inputs(planted)
    assert api.clean(planted).removed == 0
    pd.testing.assert_frame_equal(numbers(planted), before)


def test_no_symbolic_link_is_followed(planted, tmp_path):
    sites = api.Study(planted).run(Sites("A")).path
    elsewhere = tmp_path / "elsewhere"
    (elsewhere / "Fit").mkdir(parents=True)
    others = [shutil.copy(sites, elsewhere / name) for name in ("one.zip", "Fit/other.zip")]
    (sites.parent / "link.zip").symlink_to(others[0])
    (sites.parents[1] / "Fit").symlink_to(elsewhere / "Fit")
    (sites.parents[2] / "cache").symlink_to(elsewhere)
    stray = shutil.copy(sites, sites.with_name("stray.zip"))
    assert api.clean(planted).removed == 1
    assert not stray.exists()
    assert all(path.exists() for path in (sites, *others))


def test_a_read_only_study_is_not_cleaned(planted):
    sites = api.Study(planted).run(Sites("A")).path
    stray = shutil.copy(sites, sites.with_name("stray.zip"))
    with pytest.raises(api.InputError, match="read-only"):
        api.clean(api.Study(planted, read_only=True))
    assert stray.exists()

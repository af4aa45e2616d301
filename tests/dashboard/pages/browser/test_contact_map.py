"""The lane of a contact map, on the page and in `plot`."""

import numpy as np
import pytest
from planted import edit, write_planted
from toy_maps import add_map, add_weights

from loopscope.core import api
from loopscope.core.analyses import map_window
from loopscope.core.study.first_draft import first_draft
from loopscope.core.study.guessing import guess_role
from loopscope.dashboard.pages.browser.contact_map import map_controls
from loopscope.dashboard.plotting.canvas import numbers
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View

LOCUS = "chr1:1-3,000,000"


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = write_planted(tmp_path_factory.mktemp("mapped"))
    return folder, add_map(folder)


def drawn(folder, locus=LOCUS, **options):
    return api.plot(folder, locus, width=89, tracks=[], **options).to_plotly_json()


def words(figure):
    layout = figure["layout"]
    return [note["text"] for note in layout["annotations"]] + [" ".join(layout["yaxis"]["ticktext"])]


def marks(figure):
    return [trace for trace in figure["data"] if trace.get("marker", {}).get("symbol") == "circle-open"]


def test_the_planted_loop_is_the_reddest_place_and_lies_under_its_mark(mapped):
    folder, (left, right) = mapped
    figure = drawn(folder, map="ratio")
    (picture,), (circles,) = [trace for trace in figure["data"] if trace["type"] == "heatmap"], marks(figure)
    shades = numbers(picture["z"])
    rows, columns = np.nonzero(shades == picture["zmax"] - 1)
    x, y = picture["x0"] + picture["dx"] * columns.mean(), picture["y0"] + picture["dy"] * rows.mean()
    assert x == pytest.approx((left + right) / 2, abs=10_000)
    assert np.hypot((numbers(circles["x"]) - x) / 10_000, (numbers(circles["y"]) - y) / 2).min() < 1.5
    assert np.median(shades[shades < picture["zmax"]]) == pytest.approx(127, abs=3)  # white
    assert {"0.25", "1", "4"} <= set(words(figure))


def test_the_options_change_the_figure_and_it_says_how(mapped):
    folder, _ = mapped
    assert "Map of A: contacts, raw" in words(drawn(folder))
    figure = drawn(folder, map="ratio", balance=True, contrast=2, bins=30_000, marks="none")
    assert {"Map of A: observed / expected, balanced by LoopScope", "0.5", "2"} <= set(words(figure))
    assert "40 kb bins" in words(figure)[-1] and not marks(figure)


def test_the_bins_follow_the_zoom(mapped, monkeypatch):
    monkeypatch.setattr(map_window, "MOST_BINS", 50)
    for width, bins in ((100, "20 kb"), (2_000_000, "40 kb"), (5_000_000, "100 kb")):
        assert f"{bins} bins" in words(drawn(mapped[0], f"chr1:1-{width}"))[-1]


@pytest.mark.parametrize("options", [{"map": "oe"}, {"contrast": 9}, {"bins": -1}, {"marks": ["all"]}])
def test_a_wrong_option_is_an_error(mapped, options):
    with pytest.raises(api.InputError, match=r"Choose from|must be from"):
        drawn(mapped[0], **options)


def test_controls_need_a_map_and_stored_weights_are_the_default(planted):
    def controls():
        return [item for row in map_controls(View(Session(planted), {})) for item in row.items]

    assert controls() == []
    with pytest.raises(api.InputError, match="no contact map of A"):
        drawn(planted, map="ratio")
    add_map(planted, "cool")
    assert controls()[1].value == "off"
    add_weights(planted / "A.cool", "KR", np.ones(1695))
    assert controls()[1].value == "on"
    assert "Map of A: contacts, KR-balanced" in words(drawn(planted))


@pytest.mark.parametrize("suffix", ["hic", "mcool"])
def test_a_map_is_never_taken_for_loops(planted, suffix):
    add_map(planted, suffix)
    named_as_loops = (planted / f"A.{suffix}").rename(planted / f"A_loops.{suffix}")
    edit(planted, f'contacts = "A.{suffix}"', "")
    assert guess_role(named_as_loops) == "contacts"
    message = rf"A_loops.{suffix} is .*contact map.*Hi-C loop caller"
    with pytest.raises(api.InputError, match=message):
        drawn(planted, lanes=[named_as_loops])
    (planted / "A.bedpe").unlink()
    assert any(f"A_loops.{suffix} gives A no loops" in line for line in first_draft(planted, None, None).done)
    edit(planted, 'loops = "A.bedpe"', f'loops = "{named_as_loops.name}"')
    with pytest.raises(api.InputError, match=message):
        drawn(planted)

"""The first page, on whole, half-built and small studies."""

from bacterium import write_bacterium
from planted import edit, write_planted

from loopscope.core import api
from loopscope.dashboard.blocks import Text
from loopscope.dashboard.pages import overview
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of


def drawn(folder, **parameters):
    """The page's panels by name, and its words."""
    view = View(Session(folder, read_only=True), parameters)
    blocks = [block for section in overview.PAGE.sections for block in blocks_of(section, view)]
    assert not [block for block in blocks if isinstance(block, Text) and block.kind == "warning"]
    words = " ".join(block.text for block in blocks if isinstance(block, Text))
    return {block.name: block for block in blocks if hasattr(block, "name")}, words


def findings(panels):
    return panels["findings"].data.set_index("What was found")


def test_each_column_holds_its_own_cell_lines_findings(simulated):
    panels, _ = drawn(simulated.path)
    assert list(panels) == ["picture", "findings", "window", "accuracy", "next", "study"]
    table, metrics = findings(panels), api.metrics(simulated)
    for cell in ("SimA", "SimB"):
        fits = metrics.query("cell_line == @cell and subset == 'all' and protocol == 'strict'").set_index("algorithm")
        assert table.loc["Accuracy of XGBoost, with all tracks", cell] == f"{fits.loc['xgboost', 'accuracy']:.3f}"
        assert table.loc["The most accurate algorithm", cell].endswith(f"{fits['accuracy'].max():.3f} (best of 6 run)")
    (added,) = table[table.index.str.startswith("Accuracy that all other tracks add")]["SimA"]
    assert added.startswith("+0.")


def test_the_picture_ignores_the_pages_address(simulated):
    plain, odd = (drawn(simulated.path, **given)[0]["picture"] for given in ({}, {"locus": "?", "cell": "SimB"}))
    assert plain.figure == odd.figure and "SimA" in odd.title


def test_one_cell_line_before_and_after_a_single_fit(tmp_path):
    folder = write_planted(tmp_path, A={})
    panels, words = drawn(folder)
    assert "findings" not in panels and words.startswith("The study has A, with ")
    api.build(folder, api.Plan(subsets=["all"], algorithms=["xgboost"]))
    assert findings(drawn(folder)[0]).loc["The most accurate algorithm", "A"].endswith("(the only one run)")


def test_a_study_without_loops(tmp_path):
    folder = write_planted(tmp_path, A={})
    edit(folder, 'loops = "A.bedpe"\n', "")
    panels, words = drawn(folder)
    assert "picture" in panels and "A without observed loops" in words


def test_a_bacterium_is_led_to_its_sequence_and_asked_nothing_of_loops(tmp_path):
    study = write_bacterium(tmp_path)
    api.build(study)
    panels, words = drawn(study.folder)
    assert panels["next"].data["Page"].tolist() == ["Sequence"]
    assert "no CTCF or RAD21 peaks" in words and "An arc" not in words

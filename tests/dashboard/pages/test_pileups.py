"""The contact map's panel on Predictions."""

from dataclasses import replace

import numpy as np
import peaks_alone
from dotted import BIN, add_map
from planted import write_planted
from toy_maps import write_matrices

from loopscope.core import api
from loopscope.core.analyses.pileup.analysis import PILEUP, default_pileups
from loopscope.core.analyses.prediction.model import PairTrees
from loopscope.core.pairs.candidates import as_loops
from loopscope.dashboard.blocks import Text
from loopscope.dashboard.pages.predictions import contact_map
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of


def panel(folder, **parameters):
    view = View(Session(folder, read_only=True), parameters)
    blocks = blocks_of(contact_map, view)
    words = " ".join(block.text for block in blocks if isinstance(block, Text))
    return words, {block.name: block for block in blocks if not isinstance(block, Text)}, view


def build(folder):
    study = api.Study(folder, threads=1)
    for task in default_pileups(study, study.cells):
        study.run(task)
    return study


def test_a_map_with_dots_only_at_observed_loops_gives_no_evidence_for_the_other_calls(tmp_path, monkeypatch):
    monkeypatch.setitem(PairTrees.defaults, "n_estimators", 10)
    folder = add_map(write_planted(tmp_path), "A")
    study = api.Study(folder, threads=1)
    task = replace(next(default_pileups(study, ["A"])), precision=0.2)
    study.run(task)
    words, blocks, _ = panel(folder, precision="0.20")
    assert "gives no clear evidence" in words
    table = blocks["enrichment"].data.set_index("Pairs")
    assert list(table.index) == ["Observed loops", "Predicted, not detected", "Other pairs"]
    assert table.loc["Observed loops", "Lower bound"] > 3 and table["Central enrichment"].iloc[1:].max() < 1.3
    assert len({(trace["zmin"], trace["zmax"]) for trace in blocks["pileups"].figure["data"]}) == 1
    assert len(blocks["pileups"].data) == 3 * 11 * 11
    _, blocks, view = panel(folder, precision="0.35")
    assert not blocks and view.missing[0] in list(PILEUP.on_demand(study))


def test_it_works_without_loop_calls_and_says_when_the_map_is_too_coarse(tmp_path):
    folder = peaks_alone.write_study(tmp_path)
    calls = as_loops(api.predict(folder, "Mine", jobs=1).query("called"))
    assert "would show whether the predicted loops are real" in panel(folder)[0]
    add_map(folder, "Mine", calls)
    study = build(folder)
    words, blocks, _ = panel(folder)
    assert list(PILEUP.table(study)["enrichment"]) == list(blocks["enrichment"].data["Central enrichment"])
    assert "look real" in words and list(blocks["enrichment"].data["Pairs"]) == ["Predicted loops", "Other pairs"]
    (folder / "map.cool").unlink()
    write_matrices(folder / "map.cool", study.assembly.sizes, {"chr1": np.ones((3, 3), int)}, [50 * BIN])
    build(folder)
    words, blocks, _ = panel(folder)
    assert "No loop can be piled up" in words and "too coarse" in words and not blocks

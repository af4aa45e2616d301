"""Every page, on odd addresses and odd studies."""

import json

import pytest
from planted import edit, write_planted
from serving import everything

from loopscope.core import api
from loopscope.dashboard.blocks import Chart, Table, Text
from loopscope.dashboard.session import Session


@pytest.mark.parametrize("junk", ["", "nan", "chr1:9-3", "%,,@", "cut@chr1:5-900000000", "chr1:1-99999999999999"])
def test_any_url_gives_a_page(simulated, junk):
    names = [
        "cell",
        "subset",
        "algorithm",
        "locus",
        "loop",
        "site",
        "edits",
        "tracks",
        "threshold",
        "bins",
        "top",
        "region",
        "stack",
        "other",
        "reference",
        "precision",
    ]
    blocks = everything(Session(simulated.path, read_only=True), **dict.fromkeys(names, junk))
    assert sum(isinstance(block, Chart) for block in blocks) > 20
    json.dumps([block.figure for block in blocks if isinstance(block, Chart)], allow_nan=False)


def test_odd_studies_explain_themselves(tmp_path):
    folder = write_planted(tmp_path, A={}, B={})
    edit(folder, 'RAD21 = "A_RAD21.narrowPeak"\n', "")
    edit(folder, 'loops = "B.bedpe"\n', "")
    assert not any(isinstance(block, Table) and block.name == "metrics-1" for block in everything(Session(folder)))
    api.build(folder, api.Plan(subsets=["all"], algorithms=["xgboost"], extras=["checks"]))
    for cell in "AB":
        words = " ".join(block.text for block in everything(Session(folder), cell=cell) if isinstance(block, Text))
        assert "re-pairing known anchors" in words and "Transfer is off" in words

"""Pages of a study whose loops were called on some chromosomes only."""

from planted import write_planted

from loopscope.core import api
from loopscope.dashboard.pages import find_block
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View


def test_a_pair_where_no_loops_were_called_is_never_said_to_be_undetected(tmp_path):
    loops = write_planted(tmp_path) / "A.bedpe"
    loops.write_text("".join(line for line in loops.read_text().splitlines(True) if line < "chr4"))
    api.build(tmp_path, api.Plan(subsets=["all"], algorithms=["xgboost"], importance=False, extras=["predictions"]))
    view = View(Session(tmp_path, read_only=True), {"locus": "chr5", "precision": "0.3", "listed": "all"})
    locus = find_block("/browser", "locus", view)
    assert "no loops were called on chr5" in locus.title
    assert {trace["name"] for trace in locus.figure["data"] if "name" in trace} == {"Predicted"}
    for path, name in (("/browser", "loops"), ("/predictions", "calls")):
        table = find_block(path, name, view).data
        assert (table["Observed"] == "unknown").tolist() == (table["Chromosome"] >= "chr4").tolist()
        assert (table["Observed"] == "unknown").any()
    assert find_block("/", "study", view).data["Chromosomes with loop calls"].item() == 3

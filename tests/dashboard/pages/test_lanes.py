from planted import edit, write_planted

from loopscope.core import api
from loopscope.core.genome.locus import parse_locus
from loopscope.dashboard.pages.browser.state import all_tracks
from loopscope.dashboard.pages.lanes import Signals
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View


def test_stacked_lines_share_a_track_whose_name_differs_in_case(tmp_path):
    edit(write_planted(tmp_path, A={}, B={}), 'RAD21 = "B', 'Rad21 = "B')
    api.check(tmp_path)
    view = View(Session(tmp_path, read_only=True), {"cell": "A", "stack": "B"})
    assert all_tracks(view) == ["RAD21", "REST", "YY1"]
    lanes = Signals(view, parse_locus("chr1", view.study.assembly, None), ["A", "B"], ["RAD21"]).tables()
    assert [tuple(lane.loc[0, ["Cell line", "Track"]]) for lane in lanes] == [("A", "RAD21"), ("B", "Rad21")]

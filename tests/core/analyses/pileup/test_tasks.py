from paired import write_read_pairs, write_study

from loopscope.core import api
from loopscope.core.analyses.pileup.analysis import default_pileups
from loopscope.core.pairs.loops import Loops


def test_loops_that_are_called_from_read_pairs_count_as_observed(tmp_path):
    write_read_pairs(tmp_path)
    lines = 'pairs = "A_rep1.pairs"\ncontacts = "map.cool"\nsites = "CTCF"\ntracks = { CTCF = "A_CTCF.narrowPeak" }'
    study = api.Study(write_study(tmp_path, lines))
    (task,) = default_pileups(study, ["A"])
    assert task.inputs(study).observed == Loops("A")

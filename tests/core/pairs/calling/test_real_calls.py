import real_calls as scoring

from loopscope.core.io.peaks import read_peaks
from loopscope.core.pairs.calling import call_loops
from loopscope.core.pairs.calling.contacts import read_contacts


def test_both_methods_recover_more_hiccups_loops_than_cloops_and_join_convergent_motifs(real, hg19):
    hiccups, motifs = scoring.hiccups_loops(real), scoring.ctcf_motifs(real, hg19)
    assert len(hiccups) == 99
    assert scoring.recovered(scoring.cloops_calls(real), hiccups) == 57

    pairs, _ = read_contacts([real / scoring.PAIRS], hg19, real / scoring.CHAIN)
    peaks, _ = read_peaks(real / scoring.PEAKS, hg19)
    lists = [scoring.top_calls(call_loops(pairs, hg19, given, max_fdr=1)) for given in (peaks, None)]
    assert max(scoring.recovered(calls, hiccups) for calls in lists) >= 62
    for calls in lists:
        assert len(calls) == scoring.TOP
        assert scoring.recovered(calls, hiccups) > 57
        assert scoring.recovered(scoring.narrowed(calls, 2000), hiccups) > 57
        assert (scoring.orientations(calls, motifs) == "+-").mean() > 0.7  # chance gives a quarter

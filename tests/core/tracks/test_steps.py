import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from toy_tracks import PAIRS, SIZE, TOY, VALUES, binned, per_base

from loopscope.core.tracks.steps import IntervalTrack


@given(st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(1, 900), VALUES), min_size=1, max_size=12), PAIRS)
def test_overlapping_peaks_add_up(peaks, pairs):
    bases = np.zeros(SIZE)
    for start, width, value in peaks:
        bases[start : start + width] += value
    rows = pd.DataFrame([("chr1", s, s + w, v) for s, w, v in peaks], columns=["chrom", "start", "end", "value"])
    track = IntervalTrack(rows, TOY)
    np.testing.assert_allclose(binned(track, pairs), [per_base(bases, *pair) for pair in pairs], rtol=1e-5, atol=1e-6)
    np.testing.assert_allclose(
        np.abs(track.outline("chr1", np.arange(0, SIZE + 1, 300))), np.abs(bases).reshape(-1, 300).max(1), atol=1e-6
    )


def test_gaps_between_peaks_are_exactly_zero():
    rows = pd.DataFrame(
        {"chrom": "chr1", "start": [0, 5, 7, 5000], "end": [10, 20, 30, 5010], "value": [0.1, 0.2, 0.7, 1]}
    )
    assert not IntervalTrack(rows, TOY).bin("chr1", np.arange(30, 5000, 7)[None]).any()

"""The sets of pairs, and the verdict on maps whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from dotted import BIN
from toy_maps import decaying_matrix, write_matrices

from loopscope.core.analyses.pileup.comparison import OBSERVED, OTHERS, PREDICTED, UNDETECTED, pair_sets, verdict
from loopscope.core.analyses.pileup.piles import Grid, pile_up
from loopscope.core.analyses.pileup.windows import anchor_bins
from loopscope.core.genome.assembly import Assembly
from loopscope.core.io.contacts import ContactMap
from loopscope.core.pairs.candidates import as_loops

BINS = 900
ASSEMBLY = Assembly("toy", {"chr1": BINS * BIN})


def candidates(sites):
    left, right = (sites[end] for end in np.triu_indices(len(sites), 1))
    return pd.DataFrame({"chrom": "chr1", "left": left * BIN, "right": right * BIN})[right - left < 80]


def test_a_call_beside_an_observed_loop_is_not_undetected_and_controls_match_in_distance():
    rng = np.random.default_rng(0)
    pairs = candidates(np.sort(rng.choice(BINS, 300, replace=False)))
    pairs = pairs.assign(label=rng.random(len(pairs)) < 0.01, near_call=False, assayed=pairs["left"] < 700 * BIN)
    calls = rng.random(len(pairs)) < 0.05
    sets = pair_sets(pairs, calls, as_loops(pairs[pairs["label"]]), BIN, 0)
    observed, undetected, others = (anchor_bins(sets[name], BIN) for name in (OBSERVED, UNDETECTED, OTHERS))

    def gaps(some, rest):
        return np.abs(some[:, None] - rest).max(axis=2).min(axis=1)

    called = anchor_bins(as_loops(pairs[calls]), BIN)
    clear = (gaps(called, observed) > 2) & (called[:, 0] < 700)
    assert not clear.all() and undetected.tolist() == called[clear].tolist()
    assert gaps(others, np.r_[observed, called]).min() > 2 and others[:, 0].max() < 700
    spans = [np.sort(np.diff(bins).ravel()) for bins in (undetected, others)]
    np.testing.assert_allclose(np.repeat(spans[0], 3) + 1, spans[1] + 1, rtol=0.1)


@pytest.mark.parametrize(("dot", "words"), [(1, "gives no clear evidence"), (2, "look real")])
def test_calls_between_rich_sites_look_real_only_with_dots(tmp_path, dot, words):
    rng, sites = np.random.default_rng(0), np.arange(10, BINS - 10, 7)
    richness = np.ones(BINS)
    richness[rng.choice(sites, 35, replace=False)] = 2
    pairs = candidates(sites)
    left, right = pairs["left"].to_numpy() // BIN, pairs["right"].to_numpy() // BIN
    calls = (richness[left] > 1) & (richness[right] > 1)
    matrix = decaying_matrix(rng, BINS, richness)
    matrix[left[calls], right[calls]] *= dot
    path = write_matrices(tmp_path / "map.cool", ASSEMBLY.sizes, {"chr1": np.tril(matrix, 110)}, [BIN])
    contacts = ContactMap(path, ASSEMBLY)
    piles = pile_up(contacts, ASSEMBLY, pair_sets(pairs, calls, None, BIN, 0), Grid.of(contacts))
    assert piles[PREDICTED].enrichment.low > 2 * piles[OTHERS].enrichment.high
    assert words in verdict({name: pile.loops for name, pile in piles.items()})

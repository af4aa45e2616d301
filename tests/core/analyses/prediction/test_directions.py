import numpy as np
import pandas as pd

from loopscope.core.analyses.prediction.directions import pool_sites


def landscape(positions, ranks, forward):
    return pd.DataFrame({"chrom": "chr1", "position": positions, "rank": ranks, "forward_probability": forward})


def test_other_cell_lines_add_their_evidence_at_the_sites_that_they_share(hg19):
    own = landscape([10_000, 50_000], [0.5, 0.4], [0.75, 0.6])
    others = [landscape([10_020, 90_000], [1.0, 0.2], [0.75, 0.1]), landscape([9_950], [0.6], [0.5])]
    pooled = pool_sites(own, others, hg19)
    np.testing.assert_allclose(pooled["forward_probability"], [0.9, 0.6])
    np.testing.assert_allclose(pooled["rank"] + pooled["more_elsewhere"], [0.8, 0], atol=1e-12)
    pd.testing.assert_frame_equal(pool_sites(own, [], hg19), own)

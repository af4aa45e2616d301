import numpy as np
import pandas as pd

from loopscope.core.analyses.pileup.enrichment import enrichment


def test_the_interval_covers_the_truth_although_near_loops_err_together():
    rng, stretch = np.random.default_rng(0), np.repeat(np.arange(30), 10)
    covered = []
    for _ in range(200):
        shared = rng.gamma(4, 1 / 4, 30)[stretch]
        loops = pd.DataFrame(
            {"stretch": stretch, "centre": rng.poisson(2 * shared), "corners": rng.gamma(20, 1 / 20, 300)}
        )
        found = enrichment(loops)
        covered.append(found.low < 2 < found.high)
    assert 0.9 < np.mean(covered) < 0.99

import numpy as np
import pandas as pd
import pytest

from loopscope.core import api
from loopscope.core.analyses.prediction.features import PairFeatures
from loopscope.core.analyses.prediction.site_tasks import Landscape
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.pairs.candidates import Candidates


@pytest.fixture(scope="module")
def task(simulated):
    return default_prediction(simulated, "SimA")


def test_features_are_the_same_in_a_mirrored_genome(simulated, task):
    sites = simulated.run(task.landscape).sites.query("chrom == 'chr1'")
    swapped = {
        f"{kind}_{a}": f"{kind}_{b}"
        for kind in ("motif", "nearby")
        for a, b in (("forward", "reverse"), ("reverse", "forward"))
    }
    mirror = (
        sites[::-1]
        .rename(columns=swapped)
        .assign(position=lambda s: 10**8 - s["position"], forward_probability=lambda s: 1 - s["forward_probability"])
    )
    pairs = simulated.run(Candidates("SimA")).pairs.query("chrom == 'chr1'")
    left, right, last, rows = (
        pairs["left_site"].to_numpy(),
        pairs["right_site"].to_numpy(),
        len(sites) - 1,
        np.arange(len(pairs)),
    )
    forward = PairFeatures(sites, left, right, task.model.tracks).matrix(rows)
    np.testing.assert_allclose(
        PairFeatures(mirror, last - right, last - left, task.model.tracks).matrix(rows), forward, rtol=1e-4, atol=1e-6
    )


def test_features_do_not_depend_on_depth(planted):
    before = api.Study(planted).run(Landscape("A", ("RAD21", "REST"))).sites
    for path in planted.glob("*.narrowPeak"):
        peaks = pd.read_csv(path, sep="\t", header=None)
        peaks[6] *= 64
        peaks.to_csv(path, sep="\t", header=False, index=False)
    after = api.Study(planted).run(Landscape("A", ("RAD21", "REST"))).sites
    pd.testing.assert_frame_equal(after.drop(columns="strength"), before.drop(columns="strength"))

import numpy as np
import pytest

from loopscope.core.analyses.expression.inputs import Partners
from loopscope.core.genome.promoters import start_sites
from loopscope.core.pairs.sites import Sites
from loopscope.core.study.inputs.expression import ReadExpression


def test_controls_are_as_many_unlooped_and_as_far(simulated):
    partners, sites = simulated.run(Partners("SimA")).partners, simulated.run(Sites("SimA")).sites
    assert partners.merge(partners, left_on=["gene", "control"], right_on=["gene", "site"]).empty
    assert not partners.duplicated(["gene", "control"]).any()
    starts = start_sites(simulated.run(ReadExpression.of(simulated.spec)).genes)[partners["gene"]]
    looped, unlooped = (
        np.abs(sites["position"].to_numpy()[partners[column]] - starts) for column in ("site", "control")
    )
    assert np.median(unlooped) == pytest.approx(np.median(looped), rel=0.15)

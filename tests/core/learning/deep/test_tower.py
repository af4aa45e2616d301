import numpy as np
import pytest

torch = pytest.importorskip("torch")

from loopscope.core.genome.dna import reverse_complement  # noqa: E402
from loopscope.core.learning.deep.tower import Tower, one_hot  # noqa: E402
from loopscope.core.learning.deep.training import initialise  # noqa: E402

BASES = np.random.default_rng(0).integers(0, 4, (5, 121), dtype=np.uint8)


@pytest.fixture
def tower():
    return initialise(Tower(6, 11), np.random.default_rng(0))


def test_the_other_strand_swaps_the_features(tower):
    features = tower(one_hot(BASES))
    assert not torch.equal(features, features.flip(1))
    assert torch.equal(tower(one_hot(reverse_complement(BASES))), features.flip(1))


def test_values_and_gradients_are_those_of_a_plain_convolution(tower):
    windows = one_hot(BASES).requires_grad_()
    matches = tower.first(windows).relu()
    plain = torch.cat([matches.amax(dim=2), matches[:, :, 25:86].amax(dim=2)], dim=1)
    ours = tower(windows)[:, 0, :12]
    torch.testing.assert_close(ours, plain)
    with torch.no_grad():
        torch.testing.assert_close(tower(windows)[:, 0, :12], plain)
    inputs = (windows, *tower.parameters())
    torch.testing.assert_close(*(torch.autograd.grad(each.square().sum(), inputs) for each in (ours, plain)))

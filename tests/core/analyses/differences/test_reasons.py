import pandas as pd
import pytest

from loopscope.core.analyses.differences.reasons import with_reasons

HEIGHTS = {100_000: 10, 150_000: 10, 200_000: 10} | {10**6 + 5000 * place: 10 for place in range(200)}


def sites_of(heights):
    places = sorted(place for place, height in heights.items() if height)
    return pd.DataFrame({"chrom": "chr1", "position": places, "strength": [heights[place] for place in places]})


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({}, "Sites about as good"),
        ({100_000: 6}, "Sites about as good"),
        ({100_000: 3, 200_000: 40}, "Sites about as good"),
        ({100_000: 0, 102_000: 10}, "Sites about as good"),
        ({100_000: 0, 102_001: 10}, "No site at the left anchor"),
        ({200_000: 0}, "No site at the right anchor"),
        ({100_000: 0, 200_000: 0}, "No site at either anchor"),
        ({100_000: 4}, "A weaker left anchor"),
        ({100_000: 7, 200_000: 5}, "A weaker right anchor"),
        ({150_000: 200}, "More blocking between"),
    ],
)
@pytest.mark.parametrize("depth", [1, 50])
def test_a_planted_change_is_named_at_any_depth(hg19, changes, reason, depth):
    loop = pd.DataFrame({"chrom": ["chr1"], "left": 100_000, "right": 200_000, "left_site": 0, "right_site": 2})
    others = sites_of(HEIGHTS | changes).eval("strength = strength * @depth")
    assert with_reasons(loop, sites_of(HEIGHTS), others, hg19)["reason"].item() == reason

import pytest
from planted import edit

from loopscope.core import api


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("loops =", "loop =", r"cell_lines\.A: unknown key 'loop'. Did you mean 'loops'"),
        ("[algorithms.rf]", "[settings]\nmin_span = 5\n[algorithms.rf]", r"settings\.min_span"),
        ("[algorithms.rf]", '[groups]\nREST = "factor"\n[algorithms.rf]', r"groups\.REST"),
        ("n_estimators", "trees", r"algorithms\.rf\.trees"),
        ('assembly = "toy.chrom.sizes"', "", "assembly: Field required"),
        ("toy.chrom.sizes", "hg99", "Unknown assembly 'hg99'"),
        ("A.bedpe", "gone.bedpe", r"gone\.bedpe is not at"),
        ("simulated = true", "simulated = yes", "not valid TOML.*line 2"),
    ],
)
def test_errors_name_the_key(planted, old, new, message):
    edit(planted, old, new)
    with pytest.raises(api.InputError, match=message):
        api.build(planted, api.Plan(subsets=["all"], algorithms=["rf"], importance=False))

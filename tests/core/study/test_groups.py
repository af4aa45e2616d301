from planted import edit

from loopscope.core import api
from loopscope.core.study.groups import guess_group


def test_groups_are_guessed_and_can_be_overridden(planted):
    names = ["ctcf", "SMC3", "H3K27ac", "POLR2AphosphoS5", "RNA-seq", "DNase-seq", "MAX", "Maxwell"]
    assert list(map(guess_group, names)) == ["architectural"] * 2 + [
        "histone",
        "polymerase",
        "rna",
        "accessibility",
        "tf",
        "other",
    ]
    edit(planted, "[algorithms.rf]", '[groups]\nREST = "architectural"\n[algorithms.rf]')
    assert api.Study(planted).tracks("A") == ["RAD21", "REST", "YY1"]
    assert api.Study(planted).group("REST") == "architectural"

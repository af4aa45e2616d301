"""Plain column names."""

from loopscope.core.io.ascii_names import ascii_names


def test_signs_are_dropped_or_spelt_out():
    names = ["Length (bp)", "95% interval", "Other's score", "HeLa-S3", "H2A.Z", "cell_line", "γH2AX", "Génes", "细"]
    assert ascii_names(names) == [
        "Length bp", "95 percent interval", "Others score", "HeLa-S3", "H2A.Z", "cell_line", "gammaH2AX", "Genes",
        "u7EC6",
    ]  # fmt: skip


def test_names_stay_distinct():
    assert ascii_names(["CD4+", "CD4-", "CD4", "(CD4)", "?"]) == ["CD4 plus", "CD4", "CD4 2", "CD4 3", "column"]

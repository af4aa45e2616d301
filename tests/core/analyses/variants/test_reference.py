import pandas as pd
import pytest

from loopscope.core.analyses.variants.reference import Agreement, checked_alleles
from loopscope.core.genome.dna import Genome

GENOME = Genome.from_text({"chr1": "ACgtNA"})


@pytest.mark.parametrize(
    ("chrom", "position", "ref", "alt", "expected"),
    [
        ("chr1", 2, "g", "A", Agreement.MATCHES),
        ("chr1", 2, "A", "G", Agreement.SWAPPED),
        ("chr1", 2, "A", "C", Agreement.DIFFERS),
        ("chr1", 1, "CGT", "C", Agreement.MATCHES),
        ("chr1", 1, "CAT", "CGT", Agreement.SWAPPED),
        ("chr1", 1, "CAT", "G", Agreement.DIFFERS),
        ("chr1", 1, "CAT", "C", Agreement.DIFFERS),  # the base that both alleles begin with shows no swap
        ("chr1", 0, "N", "<DEL>", Agreement.UNCHECKED),
        ("chr1", 0, "T", "<DEL>", Agreement.DIFFERS),
        ("chr1", 0, "-", "T", Agreement.UNCHECKED),
        ("chr1", 0, "é", "T", Agreement.UNCHECKED),
        ("chr1", 4, "A", "T", Agreement.UNCHECKED),
        ("chr2", 0, "A", "T", Agreement.UNCHECKED),
        ("chr1", 0, "", "", Agreement.UNCHECKED),
    ],
)
def test_an_allele_is_checked_wherever_both_bases_are_known(chrom, position, ref, alt, expected):
    row = {"chrom": chrom, "position": position, "ref": ref, "alt": alt, "either": "", "unusable": ""}
    assert checked_alleles(pd.DataFrame([row]), GENOME)["agreement"].tolist() == [expected]

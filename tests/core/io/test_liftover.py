import pandas as pd
import pytest

from loopscope.core import api


def test_liftover_equals_the_reference(real):
    folder = real / "loops/K562"
    lifted = api.read_loops(
        folder / "RAD21_ChIAPET_cLoops.hg38.txt", "hg19", liftover=real / "annotation/hg38ToHg19.over.chain.gz"
    )
    assert len(lifted) == 12_358
    reference = api.read_loops(folder / "RAD21_ChIAPET_cLoops.lifted_hg19.bedpe.gz", "hg19")
    pd.testing.assert_frame_equal(lifted.drop(columns="fdr"), reference.drop(columns="fdr"))


def test_a_chain_that_is_cut_short_is_an_error(tmp_path):
    (chain := tmp_path / "x.chain").write_text("chain 1 chr1 9000 + 0 9000 chr1 9500 + 0 9500 1\n4000\t0\t500\n")
    (loops := tmp_path / "x.bedpe").write_text("chr1\t10\t20\tchr1\t3000\t3010\n")
    with pytest.raises(api.InputError, match=r"line 1: .* cut short"):
        api.read_loops(loops, "hg19", liftover=chain)

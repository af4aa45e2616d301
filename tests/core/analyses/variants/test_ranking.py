import pytest

from loopscope.core import api


@pytest.fixture(scope="module")
def scored(simulated):
    return api.predict(simulated, "SimA")


def test_variants_rank_by_predicted_change(simulated, scored, tmp_path):
    totals = (
        scored.melt(["chrom", "score"], ["left", "right"]).groupby(["chrom", "value"], observed=True)["score"].sum()
    )
    (weak_chrom, weak), (chrom, strong) = totals.idxmin(), totals.idxmax()
    (tmp_path / "v.bed").write_text(
        f"{weak_chrom}\t{weak}\t{weak + 1}\tweak\nchr1\t5\t6\tnowhere\n{chrom}\t{strong + 5}\t{strong + 6}\tstrong\n"
    )
    assert api.rank_variants(simulated, "SimA", tmp_path / "v.bed")["name"].tolist() == ["strong", "weak"]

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


def test_only_a_deletion_is_taken_as_the_loss_of_its_region(simulated, scored, tmp_path):
    chrom, site = scored.loc[scored["score"].idxmax(), ["chrom", "left"]]
    rows = [
        f"{chrom}\t{site - 100}\t{kind}\tN\t<{kind}>\t.\t.\tSVLEN=500\n" for kind in ("INV", "DUP", "INS", "TRA", "DEL")
    ]
    (tmp_path / "v.vcf").write_text("".join(rows))
    ranked = api.rank_variants(simulated, "SimA", tmp_path / "v.vcf").set_index("name")
    assert ranked.index[0] == "DEL"
    assert ranked.loc["DEL", "lost"] > 0
    assert ranked.drop("DEL")[["predicted_change", "lost", "gained"]].isna().all(axis=None)
    assert ranked.loc["INV", "edit"] == "not modelled: inversion"
    assert len(ranked) == len(rows)

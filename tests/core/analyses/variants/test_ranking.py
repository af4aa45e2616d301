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


def test_each_kind_of_rearrangement_has_its_own_edit(simulated, scored, tmp_path):
    chrom, site = scored.loc[scored["score"].idxmax(), ["chrom", "left"]]
    rows = [
        f"{chrom}\t{site - 900}\t{kind}\tN\t<{kind}>\t.\t.\tSVLEN=2500\n"
        for kind in ("INV", "DUP", "INS", "TRA", "DEL")
    ]
    (tmp_path / "v.vcf").write_text("".join(rows))
    ranked = api.rank_variants(simulated, "SimA", tmp_path / "v.vcf").set_index("name")
    assert ranked["edit"].str.split("@").str[0].to_dict() == {
        "DEL": "cut", "INV": "invert", "DUP": "duplicate", "INS": "insert", "TRA": "",
    }  # fmt: skip
    assert ranked.loc["TRA", "status"] == "not modelled"
    assert ranked.loc["DEL", "lost"] > 0.5

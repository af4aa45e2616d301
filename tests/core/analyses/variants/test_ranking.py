import logging

import numpy as np
import pandas as pd
import pytest
from motif_study import MOTIF, WEAK_MOTIF, planted_sites, write_motif_study
from typer.testing import CliRunner

from loopscope.core import api
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.analyses.variants import ranking
from loopscope.core.analyses.variants.consequences import view_of
from loopscope.core.analyses.variants.edits import Edit
from loopscope.core.analyses.variants.what_if import WhatIf
from loopscope.core.cli import app
from loopscope.core.io.variants import read_variants

SITES = planted_sites()
FORWARD = SITES[SITES["forward"]].sort_values("RAD21", ascending=False)
STRONG, WEAK = (int(FORWARD["at"][FORWARD["motif"] == motif].iloc[0]) for motif in (MOTIF, WEAK_MOTIF))
KEY_BASE = 5  # from a summit to the motif's 14th base, as VCF counts
UNSEQUENCED = SITES[:10].assign(chrom="chr3")
FAR = 2_000_000


def record(name, position, ref, alt, info=".", chrom="chr1", passed="PASS"):
    return f"{chrom}\t{position}\t{name}\t{ref}\t{alt}\t.\t{passed}\t{info}\n"


def structural(name, kind, start, end):
    return record(name, start, "N", f"<{kind}>", f"END={end}")


RECORDS = [
    (record("loss", STRONG + KEY_BASE, "G", "T"), "modelled", "scale"),
    (record("gain", WEAK + KEY_BASE, "T", "G"), "modelled", "scale"),
    (record("indel", STRONG, MOTIF[8:11], MOTIF[8]), "modelled", "scale"),
    (record("beside", STRONG + 40, "A", "C"), "motif unchanged", ""),
    (record("wrong", STRONG + KEY_BASE, "C", "T"), "reference mismatch", ""),
    (record("swapped", STRONG + KEY_BASE, "T", "G"), "reference mismatch (alleles swapped)", ""),
    (record("unsequenced", SITES["at"][3], "G", "T", chrom="chr3"), "worst case", "delete"),
    (structural("deletion", "DEL", STRONG - 900, STRONG + 900), "modelled", "cut"),
    (structural("spares", "DEL", STRONG + 30, STRONG + 900), "modelled", "cut"),
    (structural("clips", "DEL", STRONG + 4, STRONG + 900), "modelled", "scale cut"),
    (structural("inversion", "INV", STRONG - 100, STRONG + 100), "modelled", "invert"),
    (structural("splits", "INV", STRONG - 2, STRONG + 900), "modelled", "scale invert"),
    (structural("duplication", "DUP", STRONG - 30_000, STRONG + 30_000), "modelled", "duplicate"),
    (record("spacer", STRONG + 3000, "N", "<INS>", "SVLEN=90000"), "modelled", "insert"),
    (record("alu", STRONG, "N", "<INS:ME:ALU>", "SVLEN=300"), "modelled", "scale insert"),
    (record("no length", STRONG, "N", "<INS>"), "not modelled", ""),
    (record("breakend", FAR, "N", "N[chr2:900["), "not modelled", ""),
    (structural("copies", "CNV", STRONG - 900, STRONG + 900), "not modelled", ""),
    (record("arm", 5, "N", "<INV>", "END=15000000", "chr3"), "too large", ""),
    (record("far", FAR, "A", "G"), "no site near", ""),
    (structural("small", "DEL", FAR, FAR + 300), "no site near", ""),
    (record("contig", 5, "A", "G", chrom="chrUn_1"), "unknown chromosome", ""),
    (record("poor", STRONG + KEY_BASE, "G", "T", passed="LowQual"), "failed a filter", ""),
]
TEXT = "".join(line for line, _, _ in RECORDS) + record("two", STRONG + KEY_BASE, "G", "A,C")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = write_motif_study(tmp_path_factory.mktemp("study"), pd.concat([SITES, UNSEQUENCED]))
    (study.folder / "v.vcf").write_text(TEXT)
    return study


def rank(study, text, suffix="vcf"):
    (path := study.folder / f"ranked.{suffix}").write_text(text)
    what_if = WhatIf(study, default_prediction(study, "A"))
    return ranking.rank_variants(what_if, read_variants(path, study.assembly)[0]).set_index("name")


@pytest.fixture(scope="module")
def ranked(study):
    return rank(study, TEXT)


def test_every_row_has_its_status_and_its_edits(ranked):
    actions = ranked["edit"].str.findall(r"(\w+)@").str.join(" ")
    for line, status, expected in RECORDS:
        name = line.split("\t")[2]
        assert (name, ranked["status"][name], actions[name]) == (name, status, expected)
    assert sorted(ranked.loc["two", "alt"]) == ["A", "C"]
    assert len(ranked) == len(RECORDS) + 2
    with_effect = ranked["status"].isin(["modelled", "worst case", "motif unchanged"])
    assert ranked["predicted_change"].notna().tolist() == with_effect.tolist()
    assert ranked["predicted_change"][: with_effect.sum()].is_monotonic_decreasing


def test_binding_and_loops_follow_the_motif_in_either_direction(ranked):
    loss, gain = ranked.loc["loss"], ranked.loc["gain"]
    assert gain["binding_change"] == pytest.approx(-loss["binding_change"])  # one base, there and back
    assert loss["binding_change"] < 0 and loss["lost"] > loss["gained"]
    assert gain["gained"] > gain["lost"]
    assert ranked.loc["beside", ["binding_change", "predicted_change"]].tolist() == [0, 0]
    assert ranked.loc[["wrong", "swapped", "unsequenced"], "binding_change"].isna().all()
    assert f"G{STRONG}" in ranked.loc["deletion", "genes"]


def test_a_row_has_the_numbers_of_what_if_on_its_edit_text(study, ranked):
    what_if = WhatIf(study, default_prediction(study, "A"))
    for row in ranked[ranked["edit"] != ""].itertuples():
        edits = [Edit.parse(text) for text in row.edit.split(",")]
        change = what_if.compare(edits, view_of(edits, study.settings.max_span))["change"]
        expected = change.abs().sum(), -change[change < 0].sum(), change[change > 0].sum()
        assert (row.predicted_change, row.lost, row.gained) == pytest.approx(expected, abs=1e-9)


def test_the_genome_orders_the_alleles_of_a_gwas_table(study, ranked):
    rows = [f"{name} chr1 {STRONG + KEY_BASE} {name[0]} {name[1]}\n" for name in ("GT", "TG", "AC", "ID")]
    found = rank(study, "SNP CHR BP effect_allele other_allele\n" + "".join(rows), "txt")
    for name in ("GT", "TG"):
        assert found.loc[name, ["ref", "alt", "edit"]].tolist() == ["G", "T", ranked.loc["loss", "edit"]]
    assert found["status"][["AC", "ID"]].tolist() == ["reference mismatch", "worst case"]


def test_a_dash_is_an_allele_without_bases(study):
    rows = [
        f"chr1 {STRONG} {STRONG + 2} out {MOTIF[9:11]} -",
        f"chr1 {STRONG - 1} {STRONG + 2} out {MOTIF[8:11]} {MOTIF[8]}",
        f"chr1 {STRONG} {STRONG} in - TT",
        f"chr1 {STRONG - 1} {STRONG} in {MOTIF[8]} {MOTIF[8]}TT",
    ]
    found = rank(study, "chr start end name ref alt\n" + "\n".join(rows) + "\n", "bed")
    assert (found["binding_change"] < 0).all()
    assert found.groupby("name")["edit"].nunique().tolist() == [1, 1]


def test_without_a_genome_a_site_is_taken_as_lost(tmp_path):
    found = rank(write_motif_study(tmp_path, SITES, genome=False), TEXT)
    assert set(found["status"][["loss", "gain", "beside", "wrong", "spares", "alu"]]) == {"worst case"}
    assert set(found["status"][["deletion", "inversion", "duplication", "spacer"]]) == {"modelled"}
    assert found.loc["beside", "edit"] == f"delete@chr1:{STRONG}-{STRONG + 1}"
    assert found["binding_change"].isna().all()


def test_alleles_that_agree_only_by_chance_mean_another_assembly(study, tmp_path):
    bases = np.random.default_rng(0).permuted(np.tile(list("ACGT"), (40, 1)), axis=1)
    text = "".join(record(f"rs{number}", FAR + number, *pair[:2]) for number, pair in enumerate(bases))
    with pytest.raises(api.InputError, match="probably on another assembly"):
        rank(study, text)
    unchecked = rank(write_motif_study(tmp_path, SITES, settings="check_assembly = false"), text)
    assert (unchecked["status"] == "no site near").sum() == (bases[:, 0] == "A").sum()


def test_a_file_that_changes_nothing_gives_an_empty_table(study):
    assert ranking.of_interest(rank(study, record("far", FAR, "A", "G"))).empty


def test_the_command_lists_all_rows_if_asked_and_always_counts_them(study, ranked, caplog):
    caplog.set_level(logging.INFO, "loopscope")
    command = ["variants", str(study.folder), str(study.folder / "v.vcf"), "--cell-line", "A"]
    few, every = (CliRunner().invoke(app, command + more) for more in ([], ["--all"]))
    header, *rows = every.stdout.splitlines()
    assert header.endswith("\tlost\tgained\tkind\tstatus\tbinding_change\tgenes\tref\talt")
    assert len(rows) == len(ranked)
    left_out = {row.split("\t")[0] for row in set(rows) - set(few.stdout.splitlines())}
    assert left_out == {"far", "small", "contig", "poor"}
    assert "25 in all: 13 modelled; 1 worst case; 1 motif unchanged;" in caplog.text + few.stderr

import numpy as np
import pandas as pd
import pytest

from loopscope.core.analyses.variants.edits import Edit
from loopscope.core.analyses.variants.genes import affected_genes, gene_names
from loopscope.core.genome.assembly import Assembly

SIZE = 400_000
ASSEMBLY = Assembly("toy", {"chr1": SIZE, "chr2": SIZE})
SUMS = ["contacts_lost", "contacts_gained", "insulation_change"]


def genes_at(**starts):
    places = pd.Series(starts)
    return pd.DataFrame({"chrom": "chr1", "start": places, "end": places + 900, "name": places.index, "strand": "+"})


def pairs(*rows):
    return pd.DataFrame(rows, columns=["left", "right", "change"]).assign(chrom="chr1")


def by_brute_force(changes, genes):
    found = {}
    for variant, rows in changes.groupby("variant"):
        for gene in genes.itertuples():
            start = gene.end - 1 if gene.strand == "-" else gene.start
            lost = gained = insulation = 0
            for pair in rows.to_dict("records"):
                if pair["chrom"] != gene.chrom or abs(pair["change"]) < 0.03:
                    continue
                if abs(start - pair["left"]) <= 5000 or abs(start - pair["right"]) <= 5000:
                    lost, gained = lost + max(-pair["change"], 0), gained + max(pair["change"], 0)
                elif pair["left"] - 50_000 <= start <= pair["right"] + 50_000:
                    insulation += pair["change"]
            if max(lost, gained, abs(insulation)) >= 0.1:
                found[variant, gene.name] = pytest.approx([lost, gained, insulation])
    return found


def test_genes_equal_a_brute_force_count():
    rng = np.random.default_rng(0)

    def on_edges(count):
        """Round positions and their neighbours, so that many distances fall on a limit."""
        return 5000 * rng.integers(1, 70, count) + rng.integers(-1, 2, count)

    genes = pd.DataFrame({"chrom": rng.choice(["chr1", "chr2"], 50), "start": on_edges(50)})
    genes = genes.assign(end=genes["start"] + 5001, name=[f"G{n}" for n in range(50)], strand=list("+-") * 25)
    changes = pd.DataFrame({"chrom": rng.choice(["chr1", "chr2"], 60), "left": on_edges(60)})
    changes["right"] = changes["left"] + 5000 * rng.integers(1, 10, 60)
    changes = changes.assign(change=rng.normal(0, 0.15, 60), variant=rng.integers(0, 5, 60))
    found = affected_genes(changes, genes, ASSEMBLY).set_index(["variant", "name"])[SUMS]
    assert (found != 0).sum().min() > 5
    assert {key: list(row) for key, row in found.iterrows()} == by_brute_force(changes, genes)


def test_a_lost_boundary_is_told_in_words_with_contacts_first():
    genes = genes_at(INSIDE=150_000, ANCHOR=102_000, BESIDE=60_000, BEYOND=290_000, FAR=390_000, LOSES=200_000)
    changes = pairs((100_000, 200_000, -0.8), (100_000, 300_000, 0.3), (100_000, 390_000, 0.02))
    found = affected_genes(changes, genes, ASSEMBLY)
    assert list(zip(found["name"], found["effect"], strict=True)) == [
        ("LOSES", "loses contacts, more insulated"),
        ("ANCHOR", "changes contacts"),
        ("INSIDE", "less insulated"),
        ("BESIDE", "less insulated"),
        ("BEYOND", "more insulated"),
    ]
    assert gene_names(found, 2) == ["LOSES, ANCHOR, INSIDE, BESIDE, BEYOND", ""]


def test_long_lists_are_cut_short_and_no_change_names_no_gene():
    genes = genes_at(**{f"G{n}": 120_000 + n for n in range(12)})
    changes = pairs((100_000, 200_000, -0.5))
    assert gene_names(affected_genes(changes, genes, ASSEMBLY), 1)[0].endswith("G8, G9 and 2 more")
    assert gene_names(affected_genes(changes[:0], genes, ASSEMBLY), 1) == [""]
    assert affected_genes(changes, genes[:0], ASSEMBLY).empty


def test_genes_that_a_variant_removes_or_moves_get_no_insulation():
    genes = genes_at(BEFORE=110_000, WITHIN=150_000, ANCHOR=200_000)
    changes = pd.concat([pairs((100_000, 200_000, -0.5)).assign(variant=variant) for variant in range(3)])
    edits = [[Edit(action, "chr1", 150_000, 250_000)] for action in ("cut", "invert", "duplicate")]
    found = affected_genes(changes, genes, ASSEMBLY, edits).set_index(["variant", "name"])["effect"]
    assert dict(found[0]) == {"BEFORE": "less insulated"} | dict.fromkeys(["WITHIN", "ANCHOR"], "its start is deleted")
    assert dict(found[1]) == {"BEFORE": "less insulated", "ANCHOR": "loses contacts"}
    assert dict(found[2]) == {"BEFORE": "less insulated", "WITHIN": "less insulated", "ANCHOR": "loses contacts"}

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sequences import CONSENSUS, best_by_hand, other_strand, random_bases

from loopscope.core.analyses.variants.binding import allele_effect, allele_effects, predicted_binding
from loopscope.core.features.motifs import ctcf_matrix
from loopscope.core.genome.dna import Genome, decode
from loopscope.core.io.genomes import open_genome

SUMMIT, START = 300, 291
TEXT = random_bases(1, START) + CONSENSUS + random_bases(2, 290)


def effect_of(position, ref, alt, text=TEXT, summit=SUMMIT):
    return allele_effect(Genome.from_text({"chr1": text}), ctcf_matrix(), "chr1", position, ref, alt, summit)


def test_binding_rises_with_the_score_and_saturates():
    binding = [predicted_binding(bits) for bits in (-np.inf, 0, 3, 10, 14, 22, 26)]
    assert binding[0] == binding[1] == binding[2] > 0
    assert binding[2] < binding[3] < binding[4] < binding[5] < binding[6] < 1
    assert binding[6] / binding[5] < 1.02 < 3 < binding[4] / binding[3]


def test_a_snp_and_its_reversal_have_opposite_effects():
    loss = effect_of(START + 4, "C", "A")
    gain = effect_of(START + 4, "a", "c", TEXT[: START + 4] + "A" + TEXT[START + 5 :])
    assert loss.ref_score - loss.alt_score == pytest.approx(np.log2(903.2 / 8.2))
    assert loss.binding_change == pytest.approx(-gain.binding_change)
    assert loss.binding_change < 0
    assert decode(loss.ref_bases) == decode(gain.alt_bases) == CONSENSUS
    assert decode(loss.alt_bases) == decode(gain.ref_bases) == "TGGCAACCAGGGGGCGCTA"


@pytest.mark.parametrize(("length", "alt"), [(1, "A"), (4, ""), (0, "TTTT"), (3, "AT")])
def test_the_other_strand_gives_the_same(length, alt):
    at = START + 9
    ref = TEXT[at : at + length]
    forward = effect_of(at, ref, alt)
    mirrored = len(TEXT) - at - length, other_strand(ref), other_strand(alt), other_strand(TEXT), len(TEXT) - 1 - SUMMIT
    reverse = effect_of(*mirrored)
    assert forward.binding_change == pytest.approx(reverse.binding_change)
    assert forward.binding_change < 0
    assert (forward.ref_strand, reverse.ref_strand) == (1, -1)
    assert decode(forward.alt_bases) == decode(reverse.alt_bases)


@pytest.mark.parametrize("position", [0, 200, 225, 231, 250, START + 19, 360, 370, 500])
@pytest.mark.parametrize(("length", "alt"), [(1, "T"), (40, ""), (0, "T" * 200)])
def test_what_leaves_the_best_match_alone_changes_nothing(position, length, alt):
    effect = effect_of(position, TEXT[position : position + length], alt)
    assert effect.binding_change == 0
    assert decode(effect.alt_bases) == CONSENSUS


@given(st.integers(240, 340), st.integers(0, 20), st.text("ACGT", max_size=25))
def test_scores_equal_a_scan_of_the_edited_sequence(position, length, alt):
    effect = effect_of(position, TEXT[position : position + length], alt)
    score, _, strand = best_by_hand(TEXT[231:position] + alt + TEXT[position + length : 370], ctcf_matrix())
    assert (effect.alt_score, effect.alt_strand) == (pytest.approx(score), strand)


def test_a_deletion_of_the_whole_site_leaves_no_motif():
    effect = effect_of(100, TEXT[100:500], TEXT[100])
    assert effect.binding_change == pytest.approx(np.log2(predicted_binding(0) / predicted_binding(effect.ref_score)))


def test_an_inserted_motif_is_a_gain_with_its_own_direction():
    effect = effect_of(300, "A", "A" + other_strand(CONSENSUS), "A" * 600)
    assert effect.binding_change > 5
    assert (effect.alt_strand, decode(effect.alt_bases)) == (-1, CONSENSUS)


def test_no_number_is_given_where_the_alleles_cannot_be_trusted():
    wrong, unknown, vague = (
        effect_of(START, "G", "A"),
        effect_of(START, "T", "A", "N" * 600),
        effect_of(START, "T", "N"),
    )
    assert (wrong.has_sequence, wrong.reference_matches, wrong.genome_bases) == (True, False, "T")
    assert (unknown.has_sequence, unknown.reference_matches) == (False, False)
    assert np.isnan([wrong.binding_change, unknown.binding_change, vague.binding_change]).all()


def test_a_batch_gives_what_each_gives_alone():
    alleles = [(at, TEXT[at : at + at % 3], "GA"[: at % 4]) for at in range(285, 315)]
    together = allele_effects(Genome.from_text({"chr1": TEXT}), ctcf_matrix(), [("chr1", *a, SUMMIT) for a in alleles])
    assert [effect.binding_change for effect in together] == [effect_of(*allele).binding_change for allele in alleles]


def test_real_snps_that_change_a_motif_go_the_measured_way(real, hg19):
    rows = pd.read_csv(real / "effects/CTCF_allele_specific_binding.chr20_21.tsv", sep="\t")
    snps = rows.groupby(["chr", "start", "ref", "alt"], as_index=False)[["cA", "cC", "cG", "cT"]].sum()
    measured = np.sign([snp[f"c{snp['alt']}"] - snp[f"c{snp['ref']}"] for snp in snps.to_dict("records")])
    genome = open_genome(real / "genome/hg19.chr20_21_X.fa.gz", hg19)
    effects = allele_effects(genome, ctcf_matrix(), snps[["chr", "start", "ref", "alt", "start"]].to_numpy())
    assert all(effect.reference_matches for effect in effects)
    changed = np.array([abs(e.alt_score - e.ref_score) > 1 and e.binding_change != 0 for e in effects])
    agree = (np.sign([effect.binding_change for effect in effects]) == measured)[changed]
    assert len(agree) >= 25
    assert agree.mean() >= 0.9, f"{agree.sum()} of {len(agree)}"

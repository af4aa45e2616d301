"""The binding network, its explanations and its filters. They share a file so that the network is trained once."""

import numpy as np
import pandas as pd
import pytest
from planted import edit
from sequences import other_strand
from two_factors import CHROMS, LENGTH, WORDS, write_two_factors

from loopscope.core.analyses.sequence.explain import allele_scores, explain_site
from loopscope.core.analyses.sequence.filters import NO_MATCH, BindingFilters
from loopscope.core.analyses.sequence.network import BindingNet
from loopscope.core.analyses.sequence.windows import BindingWindows
from loopscope.core.analyses.variants.binding import Allele
from loopscope.core.api import Study
from loopscope.core.errors import InputError
from loopscope.core.features.jaspar import LEAST_SIMILARITY
from loopscope.core.genome.dna import decode, encode
from loopscope.core.study.inputs.genome import genome_of

pytest.importorskip("torch")

SUMMIT = 2000  # of a CTCF site on every chromosome


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return Study(write_two_factors(tmp_path_factory.mktemp("network")))


@pytest.fixture(scope="module")
def result(study):
    return study.run(BindingNet("A"))


def log2_odds(result, chrom, bases):
    network = result.network(result.folds([chrom], [SUMMIT])[0])
    return network.log_odds(bases[None])[0, result.output("CTCF")] / np.log(2)


def test_each_track_is_scored_on_its_own_windows(study, result):
    assert set(result.tracks) == set(WORDS)
    assert (result.summary["auroc"] > 0.95).all()
    for track in WORDS:
        rows = study.run(BindingWindows("A", track)).rows
        scored = result.scores[result.scores["target"] == track].reset_index(drop=True)
        pd.testing.assert_frame_equal(scored[rows.columns], rows)
    assert "REST is not in the network: it has 3 usable peaks" in result.skipped


def test_too_few_peaks_give_no_network_and_say_so(tmp_path):
    folder = write_two_factors(tmp_path)
    edit(folder, 'CTCF = "CTCF.narrowPeak"\nJUND = "JUND.narrowPeak"\n', "")
    study = Study(folder)
    result = study.run(BindingNet("A"))
    assert result.summary.empty
    assert "REST" in result.skipped
    assert study.run(BindingFilters("A")).filters.empty


@pytest.mark.parametrize("chrom", CHROMS)
def test_a_site_is_explained_by_the_fold_that_scored_it(study, result, chrom):
    explained = explain_site(study, result, "CTCF", chrom, SUMMIT)
    row = result.scores.query("target == 'CTCF' and chrom == @chrom and position == @SUMMIT")
    assert explained.prediction == pytest.approx(row["score"].item(), abs=1e-6)
    assert explained.start == SUMMIT - 100
    assert abs(explained.own_saliency.sum(axis=1).argmax() - 100) <= 9
    assert abs(explained.mutagenesis.min(axis=1).argmin() - 100) <= 9


def test_mutagenesis_equals_one_by_one_prediction(study, result):
    explained = explain_site(study, result, "CTCF", "chr2", SUMMIT)
    network, output = result.network(result.folds(["chr2"], [SUMMIT])[0]), result.output("CTCF")
    expected = np.zeros((201, 4))
    for place, base in np.ndindex(expected.shape):
        mutant = explained.bases.copy()
        mutant[place] = base
        expected[place, base] = network.log_odds(mutant[None])[0, output] / np.log(2)
    expected -= log2_odds(result, "chr2", explained.bases)
    assert expected.min() < -0.5
    np.testing.assert_allclose(explained.mutagenesis, expected, atol=1e-4)


def test_what_cannot_be_explained_gets_a_reason(study, result):
    for chrom, position in (("chr4", SUMMIT), ("chr1", 50), ("chr1", LENGTH - 50)):
        with pytest.raises(InputError, match="genome lacks"):
            explain_site(study, result, "CTCF", chrom, position)
    with pytest.raises(InputError, match="does not predict REST"):
        explain_site(study, result, "REST", "chr1", SUMMIT)


@pytest.mark.parametrize(
    ("offset", "removed", "alt", "summit_moves"),
    [(1, 1, "A", 0), (0, 1, "AC", 0), (3, 0, "TTT", 0), (-3, 0, "TTT", 3), (-6, 4, "", -4), (-5, 300, "", -5)],
)
def test_an_allele_scores_as_its_edited_sequence(study, result, offset, removed, alt, summit_moves):
    text, at = decode(genome_of(study).fetch("chr3", 0, 2 * SUMMIT)), SUMMIT + offset
    edited, summit = text[:at] + alt + text[at + removed :], SUMMIT + summit_moves
    before = log2_odds(result, "chr3", encode(text[SUMMIT - 100 : SUMMIT + 101]))
    after = log2_odds(result, "chr3", encode(edited[summit - 100 : summit + 101]))
    allele = Allele("chr3", at, text[at : at + removed], alt, SUMMIT)
    assert after != before
    assert allele_scores(study, result, "CTCF", [allele]) == pytest.approx([after - before], abs=1e-4)


def test_alleles_out_of_reach_or_without_a_score(study, result):
    text = decode(genome_of(study).fetch("chr1", 0, 2 * SUMMIT))
    wrong = "A" if text[SUMMIT] != "A" else "C"
    alleles = [
        Allele("chr1", SUMMIT - 500, text[SUMMIT - 500], "", SUMMIT),
        Allele("chr1", SUMMIT, wrong, "G", SUMMIT),
        Allele("chr1", SUMMIT, text[SUMMIT], "N", SUMMIT),
        Allele("chr4", SUMMIT, "A", "G", SUMMIT),
    ]
    np.testing.assert_array_equal(allele_scores(study, result, "CTCF", alleles), [0, np.nan, np.nan, np.nan])
    assert allele_scores(study, result, "CTCF", []).shape == (0,)


def test_filters_recover_the_planted_motifs(study, result):
    pytest.importorskip("pyjaspar")
    found = study.run(BindingFilters("A"))
    filters = found.filters
    assert filters["influence"].is_monotonic_decreasing
    assert (filters.loc[filters["similarity"] < LEAST_SIMILARITY, "match"] == NO_MATCH).all()
    np.testing.assert_allclose(found.probabilities.sum(axis=2), 1)
    words = [decode(matrix.argmax(axis=1)) for matrix in found.probabilities]
    for track, core in (("CTCF", "CCACCAGGGGGC"), ("JUND", "TGACTCA")):
        strongest = filters.index[filters["track"] == track][0]
        assert core in words[strongest] or other_strand(core) in words[strongest]
    assert filters["match"].str.contains("JUN|FOS|JDP2|BATF").any()  # the AP-1 family shares one motif
    assert filters["match"].iloc[-1] == NO_MATCH


def test_real_ctcf_peaks_are_told_apart_by_a_learnt_motif(real, tmp_path):
    """CTCF alone, which trains in seconds. The best motif match has an AUROC of about 0.93 on these windows."""
    pytest.importorskip("pyjaspar")
    genome, peaks = real / "genome/hg19.chr20_21_X.fa.gz", real / "peaks/GM12878/CTCF.narrowPeak.gz"
    text = f"assembly = 'hg19'\ngenome = '{genome}'\n\n[cell_lines.GM12878.tracks]\nCTCF = '{peaks}'\n"
    (tmp_path / "study.toml").write_text(text)
    study = Study(tmp_path)
    assert study.run(BindingNet("GM12878")).summary["auroc"].item() > 0.96
    assert "CTCF" in set(study.run(BindingFilters("GM12878")).filters["match"])

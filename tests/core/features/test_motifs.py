import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import SIZES, edit
from sequences import CONSENSUS, best_by_hand, other_strand, random_bases

from loopscope.core import api
from loopscope.core.features.motifs import (
    MotifMatrix,
    SiteMotifs,
    best_matches,
    ctcf_matrix,
    motifs_task,
    site_motifs,
)
from loopscope.core.genome.assembly import Assembly
from loopscope.core.genome.dna import Genome, encode
from loopscope.core.pairs.sites import Sites
from loopscope.core.study.inputs.annotations import MOTIFS

TOY = Assembly("toy", {"chr1": 3000, "chr2": 3000})


def test_the_shipped_matrix_is_ctcfs():
    matrix = ctcf_matrix()
    assert "".join("ACGT"[base] for base in matrix.log_odds.argmax(axis=1)) == CONSENSUS
    assert matrix.log_odds[4, 1] == pytest.approx(np.log2(4 * 903.2 / 913.8))


@given(st.integers(0, 2**31), st.integers(1, 23), st.integers(1, 40))
def test_the_scan_equals_brute_force_on_both_strands(seed, length, width):
    rng = np.random.default_rng(seed)
    matrix = MotifMatrix("random", rng.dirichlet(np.ones(4), length))
    texts = ["".join(rng.choice(list("ACGTN"), width, p=[0.245] * 4 + [0.02])) for _ in range(5)]
    found = best_matches(np.array([encode(text) for text in texts]), matrix)
    for text, score, offset, strand in zip(texts, *found, strict=True):
        expected = best_by_hand(text, matrix)
        assert score == pytest.approx(expected[0])
        if np.isfinite(score):
            assert (offset, strand) == expected[1:]


def test_many_windows_give_what_each_gives_alone():
    windows = np.random.default_rng(0).integers(0, 4, (600, 40), dtype=np.uint8)
    alone = [best_matches(window[None], ctcf_matrix()) for window in windows]
    np.testing.assert_array_equal(best_matches(windows, ctcf_matrix()), np.hstack(alone))


def planted_text(**motifs):
    text = "A" * 3000
    for bases, middle in motifs.items():
        text = text[: middle - 9] + bases + text[middle + 10 :]
    return text


def sites_at(*places):
    return pd.DataFrame(places, columns=["chrom", "position"])


@pytest.mark.parametrize(("shift", "found"), [(-61, False), (-60, True), (60, True), (61, False)])
@pytest.mark.parametrize(("bases", "strand"), [(CONSENSUS, "+"), (other_strand(CONSENSUS), "-")])
def test_a_motifs_middle_lies_within_sixty_bases(shift, found, bases, strand):
    genome = Genome.from_text({"chr1": planted_text(**{bases: 1000 + shift})})
    motifs = site_motifs(sites_at(("chr1", 1000)), genome, ctcf_matrix(), None, TOY)
    expected = [["chr1", 991 + shift, 1010 + shift, strand]] if found else []
    assert motifs[["chrom", "start", "end", "strand"]].to_numpy().tolist() == expected


def test_the_file_serves_only_where_there_is_no_sequence():
    genome = Genome.from_text({"chr1": planted_text(**{CONSENSUS: 500})[:2000] + "N" * 1000})
    sites = sites_at(("chr1", 500), ("chr1", 1500), ("chr1", 2500), ("chr2", 500))
    listed = sites.assign(start=sites["position"] - 9, end=sites["position"] + 10, strand="-", score=900.0)
    motifs = site_motifs(sites, genome, ctcf_matrix(), listed, TOY)
    assert motifs[["chrom", "start", "strand", "scanned"]].to_numpy().tolist() == [
        ["chr1", 491, "+", True],
        ["chr1", 2491, "-", False],
        ["chr2", 491, "-", False],
    ]
    assert motifs["score"].between(8, 27).all()


def test_no_sites_give_no_motifs():
    sites = sites_at(("chr1", 500)).iloc[:0]
    assert site_motifs(sites, Genome.from_text({"chr1": "A" * 3000}), ctcf_matrix(), None, TOY).empty


def test_a_study_scans_and_reports_what_has_no_sequence(planted):
    assert motifs_task(api.Study(planted), "A") is None
    (planted / "listed.bed").write_text("chr2\t100\t119\tCTCF\t5\t+\n")
    edit(planted, "simulated = true", 'simulated = true\nmotifs = "listed.bed"')
    study = api.Study(planted)
    assert motifs_task(study, "A") == MOTIFS.task(study.spec)

    summits = study.run(Sites("A")).sites.query("chrom == 'chr1'")["position"].tolist()
    bases = bytearray(b"N" * SIZES["chr1"])
    for summit in summits[:-2]:
        bases[summit - 100 : summit + 100] = (random_bases(summit, 91) + CONSENSUS + random_bases(0, 90)).encode()
    (planted / "toy.fa").write_bytes(b">chr1\n" + bases + b"\n")
    edit(planted, "simulated = true", 'simulated = true\ngenome = "toy.fa"')
    study = api.Study(planted)
    result = study.run(motifs_task(study, "A"))
    assert result.rows["start"].tolist() == [summit - 9 for summit in summits[:-2]] + [100]
    assert (result.report.kept, result.report.dropped) == (58, {"without sequence": 302})
    assert "302 of 360 sites (all on chr2, chr3, chr4, chr5, chr6; some on chr1). They use the" in result.unscanned
    assert result.unscanned in [finding.warning for finding in api.check(planted)]

    own = "TTTTGGGGAAAC"
    (planted / "own.txt").write_text("".join(" ".join(str(50 * (b == base)) for b in "ACGT") + "\n" for base in own))
    edit(planted, "simulated = true", 'simulated = true\nmotif_matrix = "own.txt"')
    other = api.Study(planted).run(SiteMotifs("A"))
    assert "own.txt" in other.report.layout
    assert other.report.kept < 58

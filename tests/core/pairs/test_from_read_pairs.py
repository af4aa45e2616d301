import shutil

import pytest
from paired import write_read_pairs, write_study

from loopscope.core import api
from loopscope.core.analyses.plan import stages
from loopscope.core.genome.locus import Locus
from loopscope.core.io.loops import ANCHORS
from loopscope.core.pairs.agreement import Agreement
from loopscope.core.pairs.candidates import Candidates
from loopscope.core.pairs.from_read_pairs import CallLoops, pair_files, pairs_between, shared_min_span
from loopscope.core.pairs.loops import Loops

BOTH = 'pairs = ["A_rep1.pairs", "A_rep2.pairs"]\n'
CTCF = 'tracks = { CTCF = "A_CTCF.narrowPeak" }\n'


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    return folder, write_read_pairs(folder)


@pytest.fixture
def made(source):
    return source[1]


@pytest.fixture
def folder(source, tmp_path):
    return shutil.copytree(source[0], tmp_path / "study")


def checked(folder, lines):
    findings = api.check(write_study(folder, lines))
    assert not [finding.error for finding in findings if finding.error]
    return "\n".join(map(str, findings))


def test_read_pairs_alone_give_the_planted_loops_and_a_study_that_builds(folder, made):
    words = checked(folder, BOTH)
    study = api.Study(folder)
    found = made.overlaps(study.stored(Loops("A")).loops)
    assert found.any(axis=0).mean() > 0.8 and found.any(axis=1).mean() > 0.9
    assert study.stored(Candidates("A")).pairs["label"].sum() >= 20
    assert "self-ligations" in words and "between chromosomes" in words and "A has no track" in words
    assert all(study.stored(task) for plan in stages(study).values() for task in plan.tasks(study))


@pytest.mark.parametrize("peaks", [None, "A_CTCF.narrowPeak"])
def test_a_study_has_the_loops_and_the_agreement_of_call_loops(folder, peaks):
    words = checked(folder, BOTH + (f'calling = {{ peaks = "{peaks}" }}' if peaks else ""))
    files = [folder / "A_rep1.pairs", folder / "A_rep2.pairs"]
    direct = api.call_loops(files, folder / "toy.chrom.sizes", peaks and folder / peaks)
    columns, study = [*ANCHORS, "strength", "fdr"], api.Study(folder)
    stored = study.stored(Loops("A")).loops
    assert stored[columns].to_numpy().tolist() == direct.sort_values(ANCHORS)[columns].to_numpy().tolist()
    (agreement,) = direct.attrs["replicates"]
    assert f"Jaccard index {agreement['jaccard']:.2f}" in words
    assert f"{agreement['estimated_true_total']:.0f} loops in all" in words
    assert study.run(Agreement("A")).pairs["overlap"].tolist() == [agreement["overlap"]]


def test_no_read_pair_goes_uncounted(folder, made):
    study = api.Study(write_study(folder, BOTH))
    reports = [study.run(file).report for file in pair_files(study, "A")]
    assert sum(report.kept + sum(report.dropped.values()) for report in reports) == len(made.pairs)


def test_the_pairs_of_a_view_are_those_of_the_files(folder, made):
    study = api.Study(write_study(folder, BOTH))
    files = [study.run(file) for file in pair_files(study, "A")]
    rows = made.pairs.query("chrom1 == 'chr2' and chrom2 == 'chr2' and 2e5 <= pos1 < 9e5 and 5e5 <= pos2 < 12e5")
    rows = rows[rows["pos2"] - rows["pos1"] >= shared_min_span(files)]
    shown = pairs_between(files, Locus("chr2", 200_000, 900_000), Locus("chr2", 500_000, 1_200_000))
    assert len(rows) > 100
    assert sorted(shown.itertuples(index=False)) == sorted(
        zip(rows["pos1"], rows["pos2"], rows.index % 2 + 1, strict=True)
    )
    assert pairs_between(files, Locus("chr9", 0, 10), Locus("chr9", 0, 10)).empty


def test_another_fdr_calls_again_without_reading_again(folder):
    loose = api.Study(write_study(folder, BOTH)).run(Loops("A")).loops
    study = api.Study(write_study(folder, BOTH + f"calling = {{ max_fdr = {loose['fdr'].median():e} }}"))
    assert all(map(study.stored, pair_files(study, "A"))) and not study.stored(CallLoops("A"))
    assert 0 < len(study.run(Loops("A")).loops) < len(loose)


def test_a_chain_moves_the_pairs_and_their_loops(folder):
    (folder / "moved.chain").write_text("chain 1 chr2 2000000 + 0 2000000 chr1 3000000 + 500000 2500000 1\n2000000\n")
    plain = api.Study(write_study(folder, 'pairs = "A_rep1.pairs"'))
    (before,) = (plain.run(file).on("chr2", 20_000) for file in pair_files(plain, "A"))
    (folder / "A_rep1.pairs").write_text((folder / "A_rep1.pairs").read_text().replace("#chromsize: chr1", "#"))
    study = api.Study(write_study(folder, 'pairs = { file = "A_rep1.pairs", liftover = "moved.chain" }'))
    (after,) = (study.run(file).on("chr1", 20_000) for file in pair_files(study, "A"))
    assert after.left.tolist() == (before.left + 500_000).tolist()
    assert set(study.run(Loops("A")).loops["chrom"]) == {"chr1"}


def test_peaks_are_used_only_when_asked_for_and_warned_of_unless_they_are_the_sites(folder):
    assert "by clustering" in checked(folder, BOTH + CTCF + 'sites = "CTCF"')
    on_sites = checked(folder, BOTH + CTCF + 'sites = "CTCF"\ncalling = { peaks = "ctcf" }')
    assert "between peaks" in on_sites and "flatters" not in on_sites and "was not checked" in on_sites
    assert "flatters" in checked(folder, BOTH + CTCF + 'calling = { peaks = "CTCF" }')


def test_beside_a_loop_file_the_pairs_are_not_called(folder, made):
    loops = made.loops.assign(other=made.loops["chrom"])[["chrom", "start1", "end1", "other", "start2", "end2"]]
    loops.to_csv(folder / "own.bedpe", sep="\t", header=False, index=False)
    assert "only shown" in checked(folder, BOTH + 'loops = "own.bedpe"')
    study = api.Study(folder)
    assert len(study.stored(Loops("A")).loops) == len(loops) and not study.stored(CallLoops("A"))


def test_too_few_pairs_and_pairs_as_loops_get_their_own_messages(folder):
    lines = (folder / "A_rep1.pairs").read_text().splitlines(keepends=True)
    (folder / "few.pairs").write_text("".join(lines[:40]))
    with pytest.raises(api.InputError, match="No loop was called"):
        api.Study(write_study(folder, 'pairs = "few.pairs"')).run(Loops("A"))
    with pytest.raises(api.InputError, match=r"call-loops.*`pairs`"):
        api.Study(write_study(folder, CTCF + 'loops = "few.pairs"')).run(Loops("A"))

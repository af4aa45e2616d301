from dataclasses import replace

import numpy as np
import pytest
from paired import write_read_pairs
from simulated_pairs import simulated_pairs, write_pairs

from loopscope.core.study.drafting import read_draft, study_text
from loopscope.core.study.first_draft import first_draft
from loopscope.core.study.guessing import guess_role
from loopscope.core.study.study_file import parse_study


@pytest.fixture(scope="module")
def made():
    return simulated_pairs(np.random.default_rng(0), 300, sizes={"chr1": 900_000, "chr2": 800_000}, trans=30)


@pytest.mark.parametrize("layout", ["bedpe", "pairs", "hicpro"])
@pytest.mark.parametrize("name", ["ENCFF000AAA.txt", "loops.bedpe.gz", "CTCF_peaks.bed"])
def test_read_pairs_are_known_by_content(made, tmp_path, layout, name):
    assert guess_role(write_pairs(tmp_path / name, made, layout)) == "read pairs"


def test_only_the_start_is_looked_at_even_if_it_is_all_header(tmp_path):
    header = "## pairs format v1.0\n" + "#chromsize: scaffold 1000\n" * 50_000
    (tmp_path / "big.txt").write_bytes(header.encode() + b"\xff no text")
    assert guess_role(tmp_path / "big.txt") == "read pairs"


def test_real_files(real):
    roles = {path.suffix: guess_role(path) for path in (real / "pairs").iterdir()}
    assert roles == {".gz": "read pairs", ".allValidPairs": "read pairs", ".loop": "loops"}


def test_a_draft_pools_only_plain_replicates_and_needs_no_track(tmp_path):
    write_read_pairs(tmp_path)
    (tmp_path / "A_CTCF.narrowPeak").unlink()
    (tmp_path / "A_rep1_sorted.pairs").write_text((tmp_path / "A_rep1.pairs").read_text())
    draft = first_draft(tmp_path, None, None)
    assert [each.file for each in parse_study(draft.text).cell_lines["A"].pairs] == ["A_rep1.pairs", "A_rep2.pairs"]
    assert '# pairs = "A_rep1_sorted.pairs"' in draft.text and len(draft.to_do) == 1


def test_the_options_outlive_a_change_of_names():
    text = """assembly = "hg19"
[cell_lines.A]
pairs = { file = "a.pairs", liftover = "b.chain" }
calling = { peaks = "CTCF", max_fdr = 0.01 }
tracks = { CTCF = "c.narrowPeak" }
"""
    renamed = [replace(entry, cell_line="B", track=entry.track and "Insulator") for entry in read_draft(text)[0]]
    line = parse_study(study_text(renamed, "hg19", "Study", text)).cell_lines["B"]
    assert (line.pairs[0].liftover, line.calling.peaks, line.calling.max_fdr) == ("b.chain", "Insulator", 0.01)

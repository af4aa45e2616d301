import logging
import re

import pytest
from small_files import CHAIN, LOOPS, PEAKS, write_files

from loopscope.core import api
from loopscope.core.study.study_file import parse_study


@pytest.fixture
def init(tmp_path, caplog):
    caplog.set_level(logging.INFO, "loopscope")
    return lambda files, assembly="hg19": api.init(write_files(tmp_path, files), assembly).read_text()


def _tracks(text):
    lines = parse_study(text).cell_lines
    return {(cell, name): track.file for cell, line in lines.items() for name, track in line.tracks.items()}


def test_replicates_and_strands_are_drafted_together_and_told(init, caplog):
    replicates, strands = ["K562_CTCF_rep1.bed", "K562_CTCF_rep2.bed"], ["K562_CAGE.minus.bg", "K562_CAGE.plus.bg"]
    text = init(dict.fromkeys(replicates, PEAKS) | dict.fromkeys(strands, "chr1\t0\t50\t1.5\n"))
    assert _tracks(text) == {("K562", "CTCF"): replicates, ("K562", "CAGE"): strands}
    assert parse_study(text).cell_lines["K562"].tracks["CAGE"].combine == "strands"
    assert "K562 CTCF: K562_CTCF_rep1.bed, K562_CTCF_rep2.bed, combined as replicates" in caplog.text
    assert "combined as strands" in caplog.text and "To do" not in caplog.text


def test_other_rivals_and_controls_become_commented_lines(init, caplog):
    others = ["k562_Ctcf_v2.bed", "K562_CTCF_input.bed", "K562_REST.hg38.bed"]
    text = init(dict.fromkeys(["K562_CTCF.bed", *others], PEAKS))
    assert _tracks(text) == {("K562", "CTCF"): ["K562_CTCF.bed"]}
    for file in others:
        assert re.search(rf'(?m)^# \w+ = "{file}"', text)
        assert f"To do: {file}" in caplog.text


def test_commented_lines_are_ready_to_fill_in(init, caplog):
    files = {"K562_CTCF.bed": PEAKS, "K562/ENCFF000AAA.bed": PEAKS, "ENCFF000AAB.bed": PEAKS, "ENCFF000AAC.txt": LOOPS}
    text = init(files, assembly=None)
    assert "To do: Fill in the assembly" in caplog.text
    text = re.sub(r"(?m)^# (?=\[|\w+ = )", "", text)
    text = text.replace("ASSEMBLY", "hg19").replace("CELL_LINE", "B").replace("TRACK", "RAD21")
    assert _tracks(text) == {
        ("K562", "CTCF"): ["K562_CTCF.bed"],
        ("K562", "RAD21"): ["K562/ENCFF000AAA.bed"],
        ("B", "RAD21"): ["ENCFF000AAB.bed"],
    }
    assert parse_study(text).cell_lines["B"].loops[0].file == "ENCFF000AAC.txt"


@pytest.mark.parametrize("files", [{}, {"K562.bedpe": LOOPS, "to19.chain": CHAIN, "odd\nname.txt": "?"}])
def test_a_study_is_written_even_without_a_track_or_a_known_assembly(init, caplog, files):
    text = init(files, "sacCer0")
    assert '# assembly = "ASSEMBLY"' in text and all(file.split()[-1] in text for file in files)
    assert "sacCer0 is not known" in caplog.text and "To do: Name at least one track" in caplog.text
    with pytest.raises(api.InputError, match="assembly: Field required"):
        parse_study(text)


def test_rad21_peaks_beside_rad21_signal_are_the_sites(init):
    text = init({"K562_RAD21.narrowPeak": PEAKS, "K562_RAD21.bedGraph": "chr1\t0\t50\t1.5\n"})
    assert _tracks(text) == {("K562", "RAD21"): ["K562_RAD21.bedGraph"]}
    assert parse_study(text).cell_lines["K562"].sites == "K562_RAD21.narrowPeak"

import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import FILES
from sample_files import saved
from toy_tracks import PAIRS, SIZE, TOY, VALUES, binned, per_base

from loopscope.core import api
from loopscope.core.engine.archive import Archive, write_archive
from loopscope.core.io import limits, lines
from loopscope.core.io.peaks import read_peaks
from loopscope.core.tracks import tiles
from loopscope.core.tracks.source import ReadTrackFile, open_file
from loopscope.core.tracks.text import PeakTable


@pytest.fixture(autouse=True, scope="module")
def small_blocks_and_tiles():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK_CHARACTERS", 70)
        patch.setattr(tiles, "_TILE_BASES", 700)
        patch.setattr(limits, "MAX_TEXT_BYTES", 10)  # which must not apply
        yield


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(1, 1900), VALUES), min_size=1, max_size=12), PAIRS)
def test_rows_in_any_order_bin_and_draw_exactly(tmp_path_factory, rows, pairs):
    bases = np.zeros(SIZE)
    for start, width, value in rows:
        bases[start : start + width] += value
    path = tmp_path_factory.getbasetemp() / "rows.bedGraph.gz"
    path.write_bytes(gzip.compress("".join(f"1\t{s}\t{s + w}\t{v}\n2\t{s}\t{s + w}\t7\n" for s, w, v in rows).encode()))
    with open_file(path, TOY) as (track, report):
        assert report.kept == 2 * len(rows)
        np.testing.assert_allclose(binned(track, pairs), [per_base(bases, *p) for p in pairs], rtol=1e-5, atol=1e-4)
        heights = np.abs(track.outline("chr1", np.arange(0, SIZE + 1, 300)))
        np.testing.assert_allclose(heights, np.abs(bases).reshape(-1, 300).max(1), atol=1e-6)


def test_every_row_is_counted_and_errors_name_the_line(tmp_path):
    header = ",chrom,start,end,value\r\n"
    rows = ["chrUn,0,5,1"] * 20 + ["chr1,0,5,1", "chr1,5,5,1", "chr1,5,9,NA"] * 10
    text = "# made today\r\n" + header + "".join(f"{n},{row}\r\n" for n, row in enumerate(rows)) + header
    (path := tmp_path / "x.bg").write_bytes(text.encode())
    with open_file(path, TOY) as (_, report):
        assert (report.kept, report.notes) == (10, ["Title or comment lines: 1."])
        assert report.dropped == {
            "on unknown chromosomes": 20,
            "of zero width": 10,
            "without a value": 10,
            "repeated headers": 1,
        }
    for content, cause in ((text + "9,chr1,0,5,x", "line 54.*not a number"), ("chrUn\t0\t5\t1\n" * 20, "none of its")):
        path.write_bytes(content.encode())
        with pytest.raises(api.InputError, match=cause), open_file(path, TOY):
            pass


@pytest.mark.parametrize(("separator", "line_end"), [(" ", "\n"), ("\t", "\r\n"), (",", "\r"), (";", "\n")])
def test_wig_sections(tmp_path, hg19, separator, line_end):
    fixed = "fixedStep chrom=chr2 start=11 step=10 span=5\n" + "".join(f"{n}.5\n" for n in range(60))
    text = (FILES / "other/signal.wig").read_text() + fixed + "variableStep chrom=3\n8 4\n"
    (tmp_path / "x.txt").write_bytes(
        separator.join(text.replace("\t", " ").split(" ")).replace("\n", line_end).encode()
    )
    with open_file(tmp_path / "x.txt", hg19) as (track, report):
        assert (report.layout, report.kept) == ("wig", 63)
        assert track.bin("chr1", np.arange(1199975, 1200076, 25)[None]).tolist() == [[0, -2, 3, 0]]
        assert track.bin("chr2", np.arange(10, 611, 5)[None]).tolist() == [[v for n in range(60) for v in (n + 0.5, 0)]]
        assert track.bin("chr3", np.arange(6, 10)[None]).tolist() == [[0, 4, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fixedStep chrom=chr1 step=5\n1\n", "line 1.*should look like"),
        ("3\nfixedStep chrom=chr1 start=1\n1\n", "line 1.*before any"),
        ("variableStep chrom=chr1\n5 1\n7\n", "line 3.*a position and a value"),
        ("variableStep chrom=chr1\n0 1\n", "line 2.*count from 1"),
        ("variableStep chrom=chr1\n", "no usable row"),
    ],
)
def test_bad_wig_files(tmp_path, text, cause):
    with pytest.raises(api.InputError, match=cause), open_file(saved(tmp_path, text), TOY):
        pass


def test_a_bedgraph_that_format_1_kept_as_peaks_still_opens(planted, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 10**9)
    (planted / "x.bedGraph").write_text("chr1\t0\t100\t2\n")
    peaks, report = read_peaks(planted / "x.bedGraph", TOY)
    write_archive(planted / "digest.zip", [PeakTable.peaks(peaks), PeakTable.report(report)])
    track = ReadTrackFile("x.bedGraph").open(api.Study(planted), Archive(planted / "digest.zip"))
    assert track.bin("chr1", np.array([[0, 200]])).item() == 1

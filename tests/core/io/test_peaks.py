import numpy as np
import pandas as pd
import pytest
from planted import FILES
from sample_files import NARROW, saved

from loopscope.core import api
from loopscope.core.io.peaks import read_peaks, read_regions
from loopscope.core.tracks.steps import IntervalTrack


@pytest.mark.parametrize(
    ("text", "layout", "values", "summits"),
    [
        (NARROW, "narrowPeak", [7.5, 3], [1050, 2200]),
        (NARROW.replace("\t", ";").replace("7.5", "7,5"), "narrowPeak", [7.5, 3], [1050, 2200]),
        ("chr1\t1000\t1400\t.\t900\t.\t7.5\t-1\t-1\n", "broadPeak", [7.5], [1200]),
        ("track type=bedGraph\nchr1\t1000\t1400\t-2.5\n", "bedGraph", [-2.5], [1200]),
        ("chr1\t1000\t1400\n", "BED", [1], [1200]),
        ("id\tgene\tchr\tstart\tend\nx\ty\tchr1\t1000\t1400\n", "BED", [1], [1200]),
        ("seqnames,start,end,width,score\nchr1,1001,1400,400,3\n", "BED", [3], [1200]),
        ("p1\tchr1\t1001\t1400\t+\t7.5\n", "HOMER peaks", [7.5], [1200]),
        ("chr,start,end,Normalized Tag Count,PeakID\nchr1,1001,1400,7.5,p1\n", "HOMER peaks", [7.5], [1200]),
        ("chr1 1000 1400 p 35 . 0.0 0.0 0.0 2.0 50,50 0,350 4.2 5 3\n", "gappedPeak", [4.2], [1200]),
        ("chr1\t1000\t1400\tx\t80\t+\t1000\t1400\t0,0,0\n", "BED", [80], [1200]),
        (
            "chr\tstart\tend\tlength\tabs_summit\tpileup\tfold_enrichment\nchr1\t1001\t1400\t400\t1051\t9\t7.5\n",
            "peaks with a header",
            [7.5],
            [1050],
        ),
    ],
)
def test_peak_layouts(tmp_path, hg19, text, layout, values, summits):
    peaks, report = read_peaks(saved(tmp_path, text), hg19)
    assert (report.layout, peaks["value"].tolist(), peaks["summit"].tolist()) == (layout, values, summits)
    assert peaks.iloc[0, :3].tolist() == ["chr1", 1000, 1400]


def test_ambiguous_or_misplaced_peak_files(tmp_path, hg19):
    with pytest.raises(api.InputError, match="decimal comma or a thousands"):
        read_peaks(saved(tmp_path, NARROW.replace("7.5", "7,500")), hg19)
    with pytest.raises(api.InputError, match="loop file"):
        read_peaks(FILES / "expected.bedpe", hg19)
    with pytest.raises(api.InputError, match=r"does not fit assembly hg19.*past a chromosome's end"):
        read_peaks(saved(tmp_path, "chr21\t50000000\t50000100\n"), hg19)


def test_every_real_peak_file_and_the_blacklist(real, hg19):
    for path in [*(real / "peaks").rglob("*.gz"), *(real / "signal").glob("*.bedGraph.gz")]:
        raw = pd.read_csv(path, sep="\t", header=None)
        peaks, report = read_peaks(path, hg19)
        assert report.layout == path.suffixes[-2][1:]
        np.testing.assert_allclose(peaks["value"], raw[raw[0].isin(hg19.sizes)][min(6, raw.shape[1] - 1)])
    assert read_regions(real / "annotation/hg19-blacklist.v2.bed.gz", hg19)[1].kept == 834


@pytest.mark.parametrize(("separator", "line_end"), [("\t", "\n"), (",", "\r\n"), (";", "\r"), (" ", "\n")])
@pytest.mark.parametrize(
    ("name", "first", "values", "summit"),
    [
        ("macs.gappedPeak", [1000000, 1005000], [4.2, 8.4], 1002500),
        ("macs_broad_peaks.xls", [1000000, 1000200], [6.5], 1000100),
        ("macs_call_summits.narrowPeak", [1000000, 1001000], [10, 9, 8], 1000200),
        ("seacr.stringent.bed", [1200000, 1201800], [88, 30, 21], 1200320),
        ("homer_peaks.txt", [1000000, 1000200], [111.9, 11.9], 1000100),
        ("homer_pos2bed.bed", [1000000, 1000200], [1, 1], 1000100),
    ],
)
def test_peak_callers(tmp_path, hg19, name, first, values, summit, separator, line_end):
    with (tmp_path / name).open("w", newline="") as out:
        for cells in (line.split("\t") for line in (FILES / "other" / name).read_text().splitlines()):
            out.write(separator.join(f'"{cell}"' if separator == "," in cell else cell for cell in cells) + line_end)
    peaks, _ = read_peaks(tmp_path / name, hg19)
    assert (peaks.iloc[0, 1:3].tolist(), peaks["value"].tolist(), peaks["summit"][0]) == (first, values, summit)


def test_a_peak_with_several_summits_counts_once_but_the_sites_of_spp_add_up(tmp_path, hg19):
    macs = FILES / "other/macs_call_summits.narrowPeak"
    for path, height in ((macs, 10), (saved(tmp_path, macs.read_text().replace("\t35\t", "\t-1\t")), 27)):
        peaks, _ = read_peaks(path, hg19)
        assert peaks["summit"].tolist() == [1000200, 1000500, 1000800]
        assert IntervalTrack(peaks, hg19).bin("chr1", np.array([[1000000, 1001000]])).item() == height


def test_blocks_that_lost_their_quotes_are_an_error(tmp_path, hg19):
    with pytest.raises(api.InputError, match=r"line 1.*blocks"):
        read_peaks(saved(tmp_path, (FILES / "other/macs.gappedPeak").read_text().replace("\t", ",")), hg19)

import gzip

import openpyxl
import pytest
from sample_files import CLEAN, COUNTS, EXPECTED, NARROW, read_loop_file

from loopscope.core import api
from loopscope.core.io import limits
from loopscope.core.io.loops import ANCHORS
from loopscope.core.io.peaks import read_peaks


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\t", ";").replace("\n", "\r\n"),
        "Loops of 2024\n\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.upper(),
        CLEAN.replace("chr", ""),
        CLEAN.replace("1200000", "1,200,000"),
        "".join(f"\t{line}\n" for line in CLEAN.splitlines()),
    ],
)
def test_files_as_people_save_them(saved, tmp_path):
    (tmp_path / "loops.txt").write_bytes(saved.encode())
    assert read_loop_file(tmp_path / "loops.txt")[0][ANCHORS].to_numpy().tolist() == EXPECTED


def test_workbook_with_a_title_and_a_choice_of_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("S2")
    for row in (["Table S2"], [], ["Chr1", "Start1", "End1", "Chr2", "Start2", "End2", "PETs"]):
        sheet.append(row)
    for (chrom, *ends), count in zip(EXPECTED, COUNTS, strict=True):
        sheet.append([chrom, *ends[:2], chrom, *ends[2:], count])
    book.save(path := tmp_path / "supplement.xlsx")
    assert read_loop_file(path)[0][[*ANCHORS, "strength"]].to_numpy().tolist() == [
        [*a, c] for a, c in zip(EXPECTED, COUNTS, strict=True)
    ]
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(api.InputError, match="several sheets"):
        read_loop_file(path)
    assert len(api.read_loops(path, "hg19", sheet="S2")) == 5


def test_text_past_the_limit_is_refused(tmp_path, hg19, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 1000)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(NARROW.encode() * 100))
    with pytest.raises(api.InputError, match="the limit"):
        read_peaks(tmp_path / "bomb.gz", hg19)


def test_a_row_of_units_is_not_the_header(hg19, tmp_path):
    (path := tmp_path / "x.csv").write_text("chrom,end,start,value\ntext,bp,bp,RPM\nchr1,900,100,2.5\n")
    assert read_peaks(path, hg19)[0].iloc[0, :4].tolist() == ["chr1", 100, 900, 2.5]


def test_a_blank_last_cell_of_a_workbook_is_a_missing_value(tmp_path):
    book = openpyxl.Workbook(write_only=True)  # which states no width for the sheet
    sheet = book.create_sheet()
    sheet.append(["chr1", "start1", "end1", "chr2", "start2", "end2", "PETs"])
    for (chrom, *ends), count in zip(EXPECTED, [12, None, 31, 4, None], strict=True):
        sheet.append([chrom, *ends[:2], chrom, *ends[2:], count])
    book.save(tmp_path / "loops.xlsx")
    assert read_loop_file(tmp_path / "loops.xlsx")[0]["strength"].fillna(0).tolist() == [12, 0, 31, 4, 0]

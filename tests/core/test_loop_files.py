import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from planted import FILES, cli

from loopscope.core import api
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.loop_writers import FORMATS, write_loops
from loopscope.core.io.loops import ANCHORS, read_called_loops
from loopscope.core.study.schema import LoopFile

EXPECTED = pd.read_csv(FILES / "expected.bedpe", sep="\t", header=None)[[0, 1, 2, 4, 5]].to_numpy().tolist()
COUNTS = [12, 7, 31, 4, 9]
WITHOUT_COUNTS = {"from_excel.csv", "from_pandas_floats.tsv", "from_r.csv", "untidy.bedpe", "mustache.tsv"}
CLEAN = (FILES / "expected.bedpe").read_text()


def read(path, assembly="hg19"):
    return read_called_loops(path, read_assembly(assembly), LoopFile(file=str(path)))


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("path", sorted((FILES / "loops").iterdir()), ids=lambda path: path.name)
def test_every_layout_reads_right(path, zipped, tmp_path):
    name = path.name
    if zipped and path.suffix != ".gz":
        (tmp_path / "loops.gz").write_bytes(gzip.compress(path.read_bytes()))
        path = tmp_path / "loops.gz"
    loops, _ = read(path)
    assert loops[ANCHORS].to_numpy().tolist() == EXPECTED
    assert (loops["strength"].tolist() == COUNTS) == (name not in WITHOUT_COUNTS)


def test_dropped_rows_are_counted_by_reason():
    assert read(FILES / "loops/untidy.bedpe")[1].dropped == {
        "duplicates": 1,
        "between chromosomes": 1,
        "on unknown chromosomes": 1,
    }


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cut_short.bedpe", "line 5.*cut short"),
        ("end_before_start.bedpe", "line 2.*before the start"),
        ("error_page.bedpe", "web page"),
        ("header_only.tsv", "no rows of data"),
        ("peaks_not_loops.bed", "two anchors.*peak file"),
    ],
)
def test_bad_files_name_the_cause(name, cause):
    with pytest.raises(api.InputError, match=f"{name}.*{cause}"):
        read(FILES / "bad" / name)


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
    assert read(tmp_path / "loops.txt")[0][ANCHORS].to_numpy().tolist() == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("700000", "700.000").encode(), "line 3.*ambiguous"),
        (CLEAN.replace("1205000", "1.21E+06").encode(), "line 1.*rounded"),
        (CLEAN.replace("1205000", "x").replace("1505000", "y").encode(), "line 1"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "truncated"),
    ],
)
def test_doubtful_files_are_refused(content, cause, tmp_path):
    (tmp_path / "loops.txt").write_bytes(content)
    with pytest.raises(api.InputError, match=cause):
        read(tmp_path / "loops.txt")


def test_an_unclear_column_is_left_empty_until_named(tmp_path):
    path = tmp_path / "loops.bedpe"
    path.write_text(CLEAN.replace("\n", "\t0.25\n"))
    loops, report = read(path)
    assert loops["strength"].isna().all()
    assert "column 7 is unclear" in str(report)
    with pytest.raises(api.InputError, match="strength_column"):
        api.read_loops(path, "hg19", min_count=1)
    assert api.read_loops(path, "hg19", strength_column=7)["strength"].tolist() == [0.25] * 5


def test_filters():
    mango = FILES / "loops/mango.interactions.fdr.mango"
    assert api.read_loops(mango, "hg19", min_count=9)["strength"].tolist() == [12, 31, 9]
    assert [len(api.read_loops(mango, "hg19", max_fdr=fdr)) for fdr in (0.01, 0.0001)] == [5, 0]


def test_workbook_with_a_title_and_a_choice_of_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("S2")
    for row in (["Table S2"], [], ["Chr1", "Start1", "End1", "Chr2", "Start2", "End2", "PETs"]):
        sheet.append(row)
    for (chrom, *ends), count in zip(EXPECTED, COUNTS, strict=True):
        sheet.append([chrom, *ends[:2], chrom, *ends[2:], count])
    book.save(path := tmp_path / "supplement.xlsx")
    assert read(path)[0][[*ANCHORS, "strength"]].to_numpy().tolist() == [
        [*a, c] for a, c in zip(EXPECTED, COUNTS, strict=True)
    ]
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(api.InputError, match="several sheets"):
        read(path)
    assert len(api.read_loops(path, "hg19", sheet="S2")) == 5


@pytest.mark.parametrize("form", FORMATS)
def test_written_layouts_read_back(form, tmp_path):
    loops = read(FILES / "loops/pet_clusters.txt")[0]
    write_loops(loops, out := io.BytesIO(), form)
    (tmp_path / "written").write_bytes(out.getvalue())
    pd.testing.assert_frame_equal(read(tmp_path / "written")[0], loops)


def test_command_prints_bedpe_and_errors_without_a_traceback():
    done = cli("loops", FILES / "loops/untidy.bedpe", "--assembly", "hg19")
    assert (done.returncode, done.stdout) == (0, CLEAN)
    assert "1 duplicates" in done.stderr
    failed = cli("loops", FILES / "bad/cut_short.bedpe", "--assembly", "hg19")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.startswith("Error: cut_short.bedpe, line 5")


def test_every_real_loop_file_is_accounted_for(real):
    paths = sorted((real / "loops").glob("*/*"))
    assert len(paths) >= 11
    for path in paths:
        loops, report = read(path, "hg38" if "hg38" in path.name else "hg19")
        raw = pd.read_csv(path, sep="\t", header=None, usecols=range(6), dtype=str)
        raw = raw[raw[1].str.isdecimal()]
        assert report.kept + sum(report.dropped.values()) == len(raw)
        cis = raw[raw[0] == raw[3]]
        pairs = {
            (f"chr{c.removeprefix('chr')}", *np.ravel(sorted([(int(a), int(b)), (int(d), int(e))])))
            for c, a, b, _, d, e in cis.to_numpy()
        }
        assert set(map(tuple, loops[ANCHORS].to_numpy())) == pairs, path.name


def test_liftover_equals_the_reference(real):
    folder = real / "loops/K562"
    lifted = api.read_loops(
        folder / "RAD21_ChIAPET_cLoops.hg38.txt", "hg19", liftover=real / "annotation/hg38ToHg19.over.chain.gz"
    )
    assert len(lifted) == 12_358
    reference = api.read_loops(folder / "RAD21_ChIAPET_cLoops.lifted_hg19.bedpe.gz", "hg19")
    pd.testing.assert_frame_equal(lifted.drop(columns="fdr"), reference.drop(columns="fdr"))

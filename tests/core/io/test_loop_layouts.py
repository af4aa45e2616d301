import csv
import gzip

import pytest
from planted import FILES
from sample_files import CLEAN, COUNTS, EXPECTED, read_loop_file

from loopscope.core import api
from loopscope.core.io.loops import ANCHORS

WITHOUT_COUNTS = {"from_excel.csv", "from_pandas_floats.tsv", "from_r.csv", "untidy.bedpe", "mustache.tsv"}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("path", sorted((FILES / "loops").iterdir()), ids=lambda path: path.name)
def test_every_layout_reads_right(path, zipped, tmp_path):
    name = path.name
    if zipped and path.suffix != ".gz":
        (tmp_path / "loops.gz").write_bytes(gzip.compress(path.read_bytes()))
        path = tmp_path / "loops.gz"
    loops, _ = read_loop_file(path)
    assert loops[ANCHORS].to_numpy().tolist() == EXPECTED
    assert (loops["strength"].tolist() == COUNTS) == (name not in WITHOUT_COUNTS)


def test_an_unclear_column_is_left_empty_until_named(tmp_path):
    path = tmp_path / "loops.bedpe"
    path.write_text(CLEAN.replace("\n", "\t0.25\n"))
    loops, report = read_loop_file(path)
    assert loops["strength"].isna().all()
    assert "column 7 is unclear" in str(report)
    with pytest.raises(api.InputError, match="strength_column"):
        api.read_loops(path, "hg19", min_count=1)
    assert api.read_loops(path, "hg19", strength_column=7)["strength"].tolist() == [0.25] * 5


@pytest.mark.parametrize(("separator", "line_end"), [("\t", "\r"), (",", "\r\n"), (";", "\n"), (" ", "\r\n")])
@pytest.mark.parametrize(
    "name",
    [
        "loops/chiapet2_with_header.MICC",
        "loops/chicago.ibed",
        "loops/cloops.loop",
        "loops/cooltools_dots.tsv",
        "loops/homer_interactions.txt",
        "other/fithic.significances.txt",
    ],
)
def test_counts_and_fdrs_with_any_separator(tmp_path, name, separator, line_end):
    with (tmp_path / "saved.txt").open("w", newline="") as out:
        rows = [line.split("\t") for line in (FILES / name).read_text().splitlines()]
        if separator == " ":
            out.writelines(" ".join(row) + line_end for row in rows)
        else:
            csv.writer(out, delimiter=separator, lineterminator=line_end).writerows(rows)
    loops, report = read_loop_file(tmp_path / "saved.txt")
    assert (loops[ANCHORS].to_numpy().tolist(), loops["strength"].tolist()) == (EXPECTED, COUNTS)
    assert loops["fdr"].dropna().tolist() == ([] if "chicago" in name else [0.001, 0.02, 1e-6, 0.04, 0.008])
    assert report.dropped == ({"not significant": 1} if "cloops" in name or "fithic" in name else {})


def test_max_fdr_replaces_the_cut_off_of_a_list_of_all_tested_pairs():
    assert len(api.read_loops(FILES / "other/fithic.significances.txt", "hg19", max_fdr=1)) == 6

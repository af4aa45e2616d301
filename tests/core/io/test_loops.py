import numpy as np
import pandas as pd
import pytest
from planted import FILES
from sample_files import EXPECTED, read_loop_file, saved

from loopscope.core import api
from loopscope.core.io.loops import ANCHORS


def test_dropped_rows_are_counted_by_reason():
    assert read_loop_file(FILES / "loops/untidy.bedpe")[1].dropped == {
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
        read_loop_file(FILES / "bad" / name)


def test_filters():
    mango = FILES / "loops/mango.interactions.fdr.mango"
    assert api.read_loops(mango, "hg19", min_count=9)["strength"].tolist() == [12, 31, 9]
    assert [len(api.read_loops(mango, "hg19", max_fdr=fdr)) for fdr in (0.01, 0.0001)] == [5, 0]


def test_every_real_loop_file_is_accounted_for(real):
    paths = sorted((real / "loops").glob("*/*"))
    assert len(paths) >= 11
    for path in paths:
        loops, report = read_loop_file(path, "hg38" if "hg38" in path.name else "hg19")
        raw = pd.read_csv(path, sep="\t", header=None, usecols=range(6), dtype=str)
        raw = raw[raw[1].str.isdecimal()]
        assert report.kept + sum(report.dropped.values()) == len(raw)
        cis = raw[raw[0] == raw[3]]
        pairs = {
            (f"chr{c.removeprefix('chr')}", *np.ravel(sorted([(int(a), int(b)), (int(d), int(e))])))
            for c, a, b, _, d, e in cis.to_numpy()
        }
        assert set(map(tuple, loops[ANCHORS].to_numpy())) == pairs, path.name


@pytest.mark.parametrize(
    ("header", "row", "columns", "points"),
    [
        ("", "x\t{c}\t{s1}\t{e1}\ty\t{c}\t{s2}\t{e2}", [2, 3, 4, 6, 7, 8], False),
        ("id,chr,from,to,chr,from,to\n", "x,{c},{s1},{e1},{c},{s2},{e2}", ["chr", "from", "to"] * 2, False),
        ("", "{c}\t{s2}\t{e2}\t{s1}\t{e1}", ["1", "2", "3", "4", "5"], False),
        ("", "{c}\t{s1}\t{c}\t{s2}", [1, 2, 3, 4], True),
        ("p;c;q\n", "{s1};{c};{s2}", ["c", "p", "q"], True),
        ("id\ta\tb\n", "x\t{c}:{s1:,}-{e1:,}\t{c}:{s2}-{e2}", ["a", "b"], False),
    ],
)
def test_named_anchor_columns(tmp_path, header, row, columns, points):
    rows = [row.format(c=c, s1=s1, e1=e1, s2=s2, e2=e2) for c, s1, e1, s2, e2 in EXPECTED]
    path = saved(tmp_path, header + "\n".join(rows))
    expected = [[c, s1, s1 + 1, s2, s2 + 1] for c, s1, _, s2, _ in EXPECTED] if points else EXPECTED
    assert api.read_loops(path, "hg19", anchor_columns=columns)[ANCHORS].to_numpy().tolist() == expected
    with pytest.raises(api.InputError, match="anchor_columns"):
        read_loop_file(path)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ([1], "takes six columns"),
        ([1, 2, 9], "no column 9"),
        ([1, 2, 3, 1, 2, 3], "same anchor twice"),
        ([2, 3, 5, 6], "none of its chromosomes"),
        ([1, 4], "should look like chr1:1000-2000"),
    ],
)
def test_wrong_anchor_columns(columns, cause):
    with pytest.raises(api.InputError, match=cause):
        api.read_loops(FILES / "expected.bedpe", "hg19", anchor_columns=columns)

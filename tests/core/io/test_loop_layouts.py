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

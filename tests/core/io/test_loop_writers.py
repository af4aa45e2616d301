import io

import pandas as pd
import pytest
from planted import FILES
from sample_files import read_loop_file

from loopscope.core.io.loop_writers import FORMATS, write_loops


@pytest.mark.parametrize("form", FORMATS)
def test_written_layouts_read_back(form, tmp_path):
    loops = read_loop_file(FILES / "loops/pet_clusters.txt")[0]
    write_loops(loops, out := io.BytesIO(), form)
    (tmp_path / "written").write_bytes(out.getvalue())
    pd.testing.assert_frame_equal(read_loop_file(tmp_path / "written")[0], loops)

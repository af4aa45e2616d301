import numpy as np
import pytest
from planted import FILES, cli
from sample_files import CLEAN
from toy_tracks import as_loops

from loopscope.core import api


def test_bin_command(tmp_path):
    (tmp_path / "t.bedGraph").write_text("chr1\t10000\t10010\t3\n")
    (tmp_path / "l.bedpe").write_text("chr1\t9000\t11001\tchr1\t14000\t16000\n")
    arguments = ["bin", tmp_path / "t.bedGraph", tmp_path / "l.bedpe", "--assembly", "hg19", "-o"]
    assert cli(*arguments, tmp_path / "x.npy").returncode == 0
    assert np.load(tmp_path / "x.npy").tolist() == [[0] * 500 + [3] + [0] * 999]
    assert "one of the inputs" in cli(*arguments, tmp_path / "l.bedpe").stderr
    with pytest.raises(api.InputError, match="under 500 bp"):
        api.bin_track(tmp_path / "t.bedGraph", as_loops("chr1", [(1000, 499)]), "hg19")


def test_command_prints_bedpe_and_errors_without_a_traceback():
    done = cli("loops", FILES / "loops/untidy.bedpe", "--assembly", "hg19")
    assert (done.returncode, done.stdout) == (0, CLEAN)
    assert "1 duplicates" in done.stderr
    failed = cli("loops", FILES / "bad/cut_short.bedpe", "--assembly", "hg19")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.startswith("Error: cut_short.bedpe, line 5")

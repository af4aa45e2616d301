import os

import numpy as np
import pandas as pd
import pytest
from planted import FILES, cli
from sample_files import CLEAN
from toy_tracks import as_loops
from typer.testing import CliRunner

from loopscope.core import api
from loopscope.core.cli import app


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


def test_loops_come_through_a_pipe():
    done = cli("loops", "/dev/stdin", "--assembly", "hg19", input=(FILES / "loops/untidy.bedpe").read_text())
    assert done.stdout == CLEAN


@pytest.mark.parametrize(
    "command",
    [
        "loops /dev/zero --assembly hg19",
        "loops A.bedpe --assembly hg19 --liftover pipe",
        "bin pipe A.bedpe --assembly hg19 -o x.npy",
        "variants . /dev/zero --cell-line A",
        "predict --assembly hg19 --track RAD21=pipe --track CTCF=A_REST.narrowPeak",
    ],
)
def test_devices_and_pipes_that_would_be_read_twice_are_refused(planted, monkeypatch, command):
    monkeypatch.chdir(planted)
    os.mkfifo("pipe")
    assert "not a regular file" in str(CliRunner().invoke(app, command).exception)


def test_predicted_loops_name_their_genes_and_read_back(planted):
    sites = pd.read_csv(planted / "A_RAD21.narrowPeak", sep="\t", header=None)
    first, second = sites[1][:2] + 150
    rows = [(first + 10, "Left one"), (first + 20, "7SK"), ((first + second) // 2, "Mid")]
    (planted / "genes.bed").write_text("".join(f"chr1\t{at}\t{at + 3000}\t{name}\t0\t+\n" for at, name in rows))
    assembly, out = planted / "toy.chrom.sizes", planted / "out.bedpe"
    track = f"RAD21={planted / 'A_RAD21.narrowPeak'}"
    done = cli(
        "predict", "--assembly", assembly, "--track", track, "--genes", planted / "genes.bed", "--all", "-o", out
    )
    assert done.returncode == 0, done.stderr
    written = pd.read_csv(out, sep="\t", header=None)
    assert written.iloc[0, [1, 4, 10, 11, 12]].tolist() == [first, second, "Left_one,7SK", ".", "Mid"]
    loops = api.read_loops(out, assembly)
    assert len(loops) == len(written) and loops["fdr"].isna().all()
    assert loops["strength"].tolist() == pytest.approx(written[7].tolist())

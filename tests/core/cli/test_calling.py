import logging
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from simulated_pairs import simulated_pairs, write_pairs
from typer.testing import CliRunner

from loopscope.core import api
from loopscope.core.cli import app
from loopscope.core.io.loops import sort_loops


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Two replicates of 20 simulated loops, their peaks and their assembly."""
    folder = tmp_path_factory.mktemp("calling")
    simulated = simulated_pairs(np.random.default_rng(0), 10_000, sizes={"chr1": 4_000_000}, loops=20, pairs_a_loop=40)
    halves = [replace(simulated, pairs=simulated.pairs[half::2]) for half in (0, 1)]
    pairs = [
        write_pairs(folder / "a.bedpe.gz", halves[0], "bedpe"),
        write_pairs(folder / "b.pairs", halves[1], "pairs"),
    ]
    simulated.peaks[["chrom", "start", "end"]].to_csv(folder / "peaks.bed", sep="\t", header=False, index=False)
    (folder / "toy.sizes").write_text("chr1\t4000000\n")
    return pairs, folder / "toy.sizes", folder / "peaks.bed"


@pytest.mark.parametrize("with_peaks", [True, False])
def test_the_command_writes_the_apis_loops_and_they_read_back(files, tmp_path, with_peaks):
    pairs, assembly, peaks = files
    out = tmp_path / "loops.bedpe"
    arguments = [*pairs, "--assembly", assembly, "-o", out, *(["--peaks", peaks] if with_peaks else [])]
    assert CliRunner().invoke(app, ["call-loops", *map(str, arguments)], catch_exceptions=False).exit_code == 0
    loops = api.call_loops(pairs, assembly, peaks if with_peaks else None)
    written = pd.read_csv(out, sep="\t", comment="#", header=None)
    assert written[7].tolist() == loops["strength"].tolist()
    assert written[10].to_numpy() == pytest.approx(loops["fdr"].to_numpy(), rel=1e-5, abs=0)
    back = api.read_loops(out, assembly)
    pd.testing.assert_frame_equal(back, sort_loops(loops)[back.columns], check_dtype=False, atol=0)
    (agreement,) = loops.attrs["replicates"]
    assert (agreement["replicate"], agreement["other"]) == ("a.bedpe.gz", "b.pairs")
    assert 16 <= len(loops) <= 21 and 15 <= agreement["estimated_total"] <= 22 and agreement["jaccard"] > 0.6
    with pytest.raises(api.InputError, match="holds called loops"):
        api.call_loops(out, assembly)


def test_misplaced_peaks_get_a_warning(files, tmp_path, caplog):
    pairs, assembly, peaks = files
    moved = tmp_path / "moved.bed"
    moved.write_text("".join(f"chr1\t{start}\t{start + 500}\n" for start in range(10**5, 39 * 10**5, 30_000)))
    with caplog.at_level(logging.WARNING, "loopscope"):
        api.call_loops(pairs[0], assembly, peaks)
        assert not caplog.text
        assert api.call_loops(pairs[0], assembly, moved, max_fdr=1e-200).empty
    assert "do not gather at the peaks" in caplog.text


def test_a_percentage_is_no_fdr(files):
    with pytest.raises(api.InputError, match=r"give 0\.05"):
        api.call_loops(*files, max_fdr=5)

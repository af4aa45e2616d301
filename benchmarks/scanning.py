"""The motif scan against MOODS, which is compared with if `MOODS-python` is installed."""

import importlib.util
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import py2bit
from harness import WORK, Rows

from loopscope.core.features.motifs import LEAST_BITS, ctcf_matrix, scan_window, site_motifs
from loopscope.core.genome.assembly import Assembly
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.genomes import open_genome
from loopscope.core.study.examples.simulated_genome import write_genome

SITES, RUNS = 50_000, 3
_EDGE = 1000  # of a chromosome, left without sites


def _sites_and_genome(assembly: Assembly) -> tuple[pd.DataFrame, Path]:
    """Random bases with a motif at every site."""
    rng, sizes = np.random.default_rng(0), pd.Series(assembly.sizes)
    chroms = np.repeat(sizes.index, rng.multinomial(SITES, sizes / sizes.sum()))
    sites = pd.DataFrame({"chrom": chroms, "position": rng.integers(_EDGE, sizes[chroms] - _EDGE)})
    sites = sites.iloc[np.argsort(assembly.linear(sites["chrom"], sites["position"]))].reset_index(drop=True)
    path = WORK / f"{assembly.name}.simulated.2bit"
    if not path.exists():
        motifs = sites.assign(start=sites["position"], strand=rng.choice(["+", "-"], SITES), score=rng.random(SITES))
        write_genome(path, assembly.sizes, motifs, rng)
    return sites, path


def _ours(sites: pd.DataFrame, path: Path, assembly: Assembly) -> list[float]:
    return site_motifs(sites, open_genome(path, assembly), ctcf_matrix(), None, assembly)["score"].tolist()


def _moods(sites: pd.DataFrame, path: Path) -> list[float]:
    """Its quickest use: one scan of all the windows, joined by N."""
    import MOODS.scan
    import MOODS.tools

    forward, genome = ctcf_matrix().log_odds.T.tolist(), py2bit.open(str(path))
    starts, width = scan_window(sites["position"].to_numpy(), ctcf_matrix())
    places = zip(sites["chrom"].tolist(), starts.tolist(), strict=True)
    text = "N".join([genome.sequence(chrom, start, start + width) for chrom, start in places])
    scanner = MOODS.scan.Scanner(7)  # bases of look-ahead
    scanner.set_motifs([forward, MOODS.tools.reverse_complement(forward)], MOODS.tools.flat_bg(4), [LEAST_BITS] * 2)
    hits = np.array([(hit.pos, hit.score) for strand in scanner.scan(text) for hit in strand])
    return pd.Series(hits[:, 1]).groupby(hits[:, 0] // (width + 1)).max().tolist()


def best_run(call: Callable[[], Any]) -> tuple[float, float, Any]:
    """The seconds and CPU seconds of the quickest run, and its result."""
    runs = []
    for _ in range(RUNS):
        started, cpu_started = time.perf_counter(), time.process_time()
        value = call()
        runs.append((time.perf_counter() - started, time.process_time() - cpu_started, value))
    return min(runs)


def scan() -> Rows:
    """From the genome's file to each site's best match on either strand."""
    assembly = read_assembly("hg19")
    sites, path = _sites_and_genome(assembly)
    seconds, cpu_seconds, ours = best_run(lambda: _ours(sites, path, assembly))
    yield f"{SITES:,} sites of a simulated 2bit genome of hg19's size", f"{seconds:.2f} s, {cpu_seconds:.2f} CPU s"
    if importlib.util.find_spec("MOODS"):
        their_seconds, cpu_seconds, theirs = best_run(lambda: _moods(sites, path))
        np.testing.assert_allclose(np.sort(ours), np.sort(theirs))
        ratio = f"{their_seconds / seconds:.1f}×"
        yield "py2bit and MOODS, with the same scores", f"{their_seconds:.2f} s, {cpu_seconds:.2f} CPU s: {ratio}"

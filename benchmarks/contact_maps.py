"""The browser's lane of a contact map, on a deep generated map of chr21."""

import shutil
import time
from pathlib import Path

import hictkpy
import numpy as np
import pandas as pd
from chrome import chromium, redraw, serving
from harness import WORK, Rows, loopscope

from loopscope.core.analyses.map_window import map_window
from loopscope.core.genome.locus import Locus
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.contacts import ContactMap

_RESOLUTION, _DIAGONALS = 5000, 600
_ON_DIAGONAL = 500  # read pairs a pixel, about as in the deepest Hi-C maps
_PANS = [Locus("chr21", start, start + 1_500_000) for start in range(20_000_000, 24_000_000, 400_000)]


def _write_map(path: Path, length: int) -> int:
    """Returns its number of pixels."""
    bins = length // _RESOLUTION
    rows, away = np.divmod(np.arange(bins * _DIAGONALS), _DIAGONALS)
    counts = np.random.default_rng(0).poisson(_ON_DIAGONAL / (1 + away))
    pixels = pd.DataFrame({"bin1_id": rows, "bin2_id": rows + away, "count": counts})
    pixels = pixels[(counts > 0) & (rows + away < bins)]
    writer = hictkpy.cooler.FileWriter(path, {"chr21": length}, _RESOLUTION)
    writer.add_pixels(pixels, sorted=True)
    writer.finalize().close()
    return len(pixels)


def contact_map() -> Rows:
    shutil.rmtree(folder := WORK / "contact-map", ignore_errors=True)
    folder.mkdir()
    assembly = read_assembly("hg19")
    pixels = _write_map(folder / "deep.cool", assembly.sizes["chr21"])
    contacts, seconds = ContactMap(folder / "deep.cool", assembly), []
    for locus in _PANS:
        started = time.process_time()
        map_window(contacts, locus, balanced=True, over_expected=True)
        seconds.append(time.process_time() - started)
    yield f"balancing and expected values of {pixels / 1e6:.1f} million pixels, once", f"{seconds[0]:.1f} s of CPU"
    yield "reading the map for a pan of 1.5 Mb", f"{1000 * np.median(seconds[1:]):.0f} ms of CPU"

    (folder / "peaks.bed").write_text("".join(f"chr21\t{locus.start}\t{locus.start + 300}\n" for locus in _PANS))
    (folder / "study.toml").write_text(
        'assembly = "hg19"\nsimulated = true\n'
        '[cell_lines.with]\ncontacts = "deep.cool"\ntracks = { H3K4me3 = "peaks.bed" }\n'
        '[cell_lines.without]\ntracks = { H3K4me3 = "peaks.bed" }\n'
    )
    loopscope("plot", folder, _PANS[0], "-o", folder / "figures")  # reads the track
    with serving("serve", folder, "--no-build") as address, chromium() as page:
        page.goto(address)
        page.wait_for_selector("main section > *")
        for cell in ("without", "with"):
            redraw(page, f"/browser?cell={cell}&map=ratio&balance=on&locus={_PANS[-1]}")
            yield f"a pan of 1.5 Mb {cell} the map", f"{redraw(page, *(f'?locus={locus}' for locus in _PANS)):.0f} ms"

"""Contact maps from .cool and .mcool files. They are only drawn, never learnt from."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from .report import Report

MAX_BINS = 300  # along each side of a drawn map


def _maps(path: Path) -> list[Any]:
    """From the finest resolution to the coarsest."""
    try:
        import cooler
    except ImportError as error:
        raise InputError('Contact maps need cooler. In the checkout, run: pip install ".[contacts]"') from error
    try:
        maps = [cooler.Cooler(f"{path}::{group}") for group in cooler.fileops.list_coolers(str(path))]
    except (OSError, KeyError, ValueError) as error:
        raise InputError(f"{path.name} is not a readable .cool or .mcool file ({error}).") from error
    even = [each for each in maps if each.binsize]
    if not even:
        raise InputError(f"{path.name} holds no contact map with bins of one size.")
    return sorted(even, key=lambda each: each.binsize)


def check_contacts(path: Path, assembly: Assembly) -> Report:
    """The map's resolutions, once it is known to be readable and to fit the assembly."""
    maps = _maps(path)
    shared = assembly.spellings_in(path, maps[0].chromsizes.to_dict())
    sizes = ", ".join(f"{each.binsize:,}" for each in maps)
    return Report(path.name, f"contact map in bins of {sizes} bp", len(shared), notes=["The count is of chromosomes."])


def read_contacts(path: Path, assembly: Assembly, chrom: str, start: int, end: int) -> tuple[Array, int, int]:
    """A square of at most `MAX_BINS` bins over the region (balanced if the file is), its start and its bin size."""
    maps = _maps(path)
    chosen = next((each for each in maps if (end - start) / each.binsize <= MAX_BINS), maps[-1])
    size, name = int(chosen.binsize), assembly.spellings_in(path, chosen.chromsizes.to_dict()).get(chrom)
    if name is None:
        return np.zeros((0, 0)), start, size
    region = (name, start, min(end, int(chosen.chromsizes[name])))
    pixels = chosen.matrix(balance="weight" in chosen.bins().columns, sparse=True).fetch(region)
    pooled = max(1, math.ceil(pixels.shape[0] / MAX_BINS))
    side = math.ceil(pixels.shape[0] / pooled)
    square = np.zeros((side, side))
    np.add.at(square, (pixels.row // pooled, pixels.col // pooled), np.nan_to_num(pixels.data))
    return square, start // size * size, size * pooled

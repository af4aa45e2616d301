"""Small contact maps in all three formats."""

import tempfile
from pathlib import Path

import h5py
import hictkpy
import numpy as np
import pandas as pd
from planted import SIZES, edit

FORMATS = ("hic", "cool", "mcool")


def _pixels(sizes, contacts, resolution):
    first_bins = dict(zip(sizes, np.cumsum([0, *(-(-size // resolution) for size in sizes.values())]), strict=False))
    first = contacts["chrom"].map(first_bins).to_numpy(np.int64)
    ends = np.sort(contacts[["left", "right"]].to_numpy(np.int64), axis=1) // resolution
    pixels = pd.DataFrame({"bin1_id": first + ends[:, 0], "bin2_id": first + ends[:, 1]})
    pixels["count"] = contacts["count"].to_numpy() if "count" in contacts else 1
    return pixels.groupby(["bin1_id", "bin2_id"], as_index=False).sum()


def _fill(writer, pixels):
    writer.add_pixels(pixels)
    writer.finalize().close()


def write_pairs(path, sizes, contacts, resolutions):
    """A map in the format of the path's suffix, from rows of chrom, left, right and perhaps count.

    A .cool holds only the first of the resolutions.
    """
    path, sizes, finest = Path(path), dict(sizes), resolutions[0]
    if path.suffix == ".hic":
        options = {"chunk_size": 100_000, "compression_lvl": 1, "skip_all_vs_all_matrix": True}
        _fill(hictkpy.hic.FileWriter(path, sizes, list(resolutions), **options), _pixels(sizes, contacts, finest))
    elif path.suffix == ".cool":
        _fill(hictkpy.cooler.FileWriter(path, sizes, finest), _pixels(sizes, contacts, finest))
    else:
        with tempfile.TemporaryDirectory() as folder, h5py.File(path, "w") as whole:
            whole.attrs.update({"format": "HDF5::MCOOL", "format-version": 2})
            for resolution in resolutions:
                with h5py.File(write_pairs(Path(folder, f"{resolution}.cool"), sizes, contacts, [resolution])) as one:
                    one.copy("/", whole, f"resolutions/{resolution}")
    return path


def write_matrices(path, sizes, matrices, resolutions):
    """As `write_pairs`, from each chromosome's matrix at the first resolution. Its upper triangle is read."""
    tables = []
    for chrom, matrix in matrices.items():
        rows, columns = np.nonzero(np.triu(matrix))
        ends = {"left": rows * resolutions[0], "right": columns * resolutions[0]}
        tables.append(pd.DataFrame({"chrom": chrom, **ends, "count": matrix[rows, columns]}))
    return write_pairs(path, sizes, pd.concat(tables), resolutions)


def add_weights(path, name, weights):
    """Gives a .cool a weight for each bin. "weight" multiplies, while Juicer's "KR", "SCALE" and "VC" divide."""
    with h5py.File(path, "a") as cooler:
        cooler[f"bins/{name}"] = np.asarray(weights, dtype=float)


def decaying_matrix(rng, bins, biases=1.0, depth=200):
    """Symmetric Poisson counts that fall with distance."""
    distance = np.abs(np.subtract.outer(np.arange(bins), np.arange(bins)))
    upper = np.triu(rng.poisson(depth / (1 + distance) * np.outer(biases, biases)))
    return upper + np.triu(upper, 1).T


def add_map(folder, suffix="hic"):
    """Gives the planted study's cell line A a map of chr1's first 3 Mb. Returns the ends of its one bright loop."""
    loops = pd.read_csv(folder / "A.bedpe", sep="\t", header=None)
    fitting = (loops[0] == "chr1") & (loops[4] < 3_000_000) & (loops[4] - loops[1]).between(300_000, 900_000)
    left, right = loops[fitting].iloc[0][[1, 4]] + 300
    matrix = decaying_matrix(np.random.default_rng(0), 150, depth=2000)
    matrix[left // 20_000, right // 20_000] *= 10
    write_matrices(folder / f"A.{suffix}", SIZES, {"chr1": matrix}, [20_000])
    edit(folder, 'loops = "A.bedpe"', f'loops = "A.bedpe"\ncontacts = "A.{suffix}"')
    return left, right

"""Contact maps with dots at known places."""

import numpy as np
import pandas as pd
import tomlkit
from toy_maps import decaying_matrix, write_matrices

from loopscope.core import api

BIN = 10_000


def loops_at(chrom, left, right):
    """From the bins of their anchors."""
    left, right = np.asarray(left) * BIN, np.asarray(right) * BIN
    ends = {"start1": left + 2000, "end1": left + 4000, "start2": right + 5000, "end2": right + 9000}
    return pd.DataFrame({"chrom": chrom, **ends})


def dotted_matrices(rng, sizes, loops, fold=4, depth=200):
    """Counts that fall with distance, and are `fold` times as high at the loops."""
    matrices = {}
    for chrom, size in sizes.items():
        matrices[chrom] = decaying_matrix(rng, size // BIN, depth=depth)
        here = loops[loops["chrom"] == chrom]
        left, right = (((here[f"start{end}"] + here[f"end{end}"]) // 2 // BIN).to_numpy() for end in "12")
        matrices[chrom][left, right] = rng.poisson(fold * depth / (1 + right - left))
    return matrices


def add_map(folder, cell, loops=None, name="map.cool"):
    """Gives a cell line of a small study a map of its first three chromosomes, by default with dots at its loops."""
    if loops is None:
        columns = ["chrom", "start1", "end1", "chrom2", "start2", "end2"]
        loops = pd.read_csv(folder / f"{cell}.bedpe", sep="\t", names=columns, usecols=range(6))
    sizes = dict(list(api.Study(folder).assembly.sizes.items())[:3])
    matrices = dotted_matrices(np.random.default_rng(0), sizes, loops, depth=100)
    write_matrices(folder / name, sizes, {c: np.tril(matrix, 130) for c, matrix in matrices.items()}, [BIN])
    document = tomlkit.parse((folder / "study.toml").read_text())
    document["cell_lines"][cell]["contacts"] = name
    (folder / "study.toml").write_text(tomlkit.dumps(document))
    return folder

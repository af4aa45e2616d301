"""A small study of peak files in which the answer is known, and helpers for running the command line."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

FILES = Path(__file__).parent / "files"
COMMAND = [sys.executable, "-m", "loopscope.core.cli"]
SIZES = {f"chr{number}": 6_000_000 - 100_000 * number for number in range(1, 7)}


def cli(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def write_peaks(path, sites, heights):
    rows = sites.assign(start=sites["at"] - 150, end=sites["at"] + 150, name=".", score=0, strand=".", signal=heights)
    rows = rows[rows["signal"] > 0].drop(columns="at").assign(p=-1, q=-1, summit=150)
    rows.to_csv(path, sep="\t", header=False, index=False, float_format="%.5g")


def marked_left(sites, left, right, rng):
    """The default rule: a pair loops if its left site carries the factor."""
    return sites["marked"].to_numpy()[left] & (rng.random(len(left)) < 0.5)


def write_line(folder, cell, seed, rule=marked_left, factor="REST", depth=1.0, sites_a_chromosome=60):
    rng = np.random.default_rng(seed)
    places = [(c, 90_000 + 7000 * slot) for c in SIZES for slot in np.sort(rng.choice(740, sites_a_chromosome, False))]
    sites = pd.DataFrame(places, columns=["chrom", "at"])
    sites["at"] += rng.integers(0, 1000, len(sites))
    known = sites.assign(marked=rng.random(len(sites)) < 0.2, strength=rng.uniform(5, 50, len(sites)))
    left, right = np.triu_indices(len(sites), 1)
    at, chrom = sites["at"].to_numpy(), sites["chrom"].to_numpy()
    near = (chrom[left] == chrom[right]) & (at[right] - at[left] >= 10_000) & (at[right] - at[left] <= 1_000_000)
    left, right = left[near], right[near]
    made = rule(known, left, right, rng)
    ends = [(chrom[end], at[end] - 300, at[end] + 500) for end in (left[made], right[made])]
    pd.DataFrame(dict(enumerate([*ends[0], *ends[1]]))).to_csv(
        folder / f"{cell}.bedpe", sep="\t", header=False, index=False
    )
    heights = {"RAD21": known["strength"]} | {name: rng.uniform(1, 20, len(sites)) for name in ("REST", "YY1")}
    heights[factor] = heights[factor] + 30 * known["marked"]
    for name, values in heights.items():
        write_peaks(folder / f"{cell}_{name}.narrowPeak", sites, values * depth)
    tracks = "".join(f'{name} = "{cell}_{name}.narrowPeak"\n' for name in heights)
    return f'\n[cell_lines.{cell}]\nloops = "{cell}.bedpe"\n\n[cell_lines.{cell}.tracks]\n{tracks}'


def write_planted(folder, **lines):
    """One cell line `A` by default; otherwise each keyword is a cell line with options for `write_line`."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "toy.chrom.sizes").write_text("".join(f"{name}\t{size}\n" for name, size in SIZES.items()))
    text = 'assembly = "toy.chrom.sizes"\nsimulated = true\n\n[algorithms.rf]\nn_estimators = 20\n'
    for seed, (cell, options) in enumerate((lines or {"A": {}}).items()):
        text += write_line(folder, cell, **{"seed": seed} | options)
    (folder / "study.toml").write_text(text)
    return folder


def edit(folder, old, new):
    path = folder / "study.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def keep_loops(folder, cell, chroms):
    """As if the cell line's loops were called on these chromosomes only. Returns the lines that it removes."""
    path = folder / f"{cell}.bedpe"
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if line.split("\t")[0] in chroms))
    return [line for line in lines if line.split("\t")[0] not in chroms]


def add_expression(folder, **marks):
    """Genes with a table of expression. Each keyword is a cell line, with the marks that it gets.

    H3K4me3 follows expression at each gene's start; any other mark is noise.
    """
    rng = np.random.default_rng(0)
    starts = pd.DataFrame([(c, 90_000 + 70_000 * n) for c in SIZES for n in range(70)], columns=["chrom", "at"])
    names = [f"G{n}" for n in range(len(starts))]
    genes = starts.assign(end=starts["at"] + 9000, name=names, score=0, strand="+")
    genes.to_csv(folder / "genes.bed", sep="\t", header=False, index=False)
    levels = pd.DataFrame({"gene": names})
    for cell, tracks in marks.items():
        activity = rng.lognormal(1, 1, len(genes)) * (rng.random(len(genes)) < 0.8)
        levels[cell] = activity**2
        for track in tracks:
            heights = activity if track == "H3K4me3" else rng.uniform(1, 20, len(genes))
            write_peaks(folder / f"{cell}_{track}.narrowPeak", starts, heights)
            section = f"[cell_lines.{cell}.tracks]\n"
            edit(folder, section, f'{section}{track} = "{cell}_{track}.narrowPeak"\n')
    levels.to_csv(folder / "levels.csv", index=False)
    edit(folder, "simulated = true", 'simulated = true\ngenes = "genes.bed"\nexpression = "levels.csv"')
    return folder

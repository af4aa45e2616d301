"""A made-up study with known answers: loops from a simple extrusion rule, and one planted factor a cell line."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyBigWig

from ...genome.arrays import Array, expand_ranges
from ...io.files import replacing, write_text
from ...tracks.steps import Steps
from .simulated_contacts import write_contacts
from .simulated_genome import write_genome

SIZES = {f"chr{number}": 13_000_000 - 400_000 * number for number in range(1, 11)}
PLANTED = {"SimA": ("REST", "left"), "SimB": ("YY1", "right")}  # the factor, and the anchor where it acts
FACTORS = ("ATF3", "CEBPB", "JUND", "MAX", "REST", "SIN3A", "SP1", "SRF", "YY1")
PROMOTER_MARKS = ("H3K4me2", "H3K4me3", "H3K9ac", "POLR2A", "POLR2AphosphoS5")
BODY_MARKS = ("H3K36me3", "H4K20me1", "RNA-seq")
_WITH_MAP = "SimA"
_SITES, _GENES = 2600, 1500
_MARGIN = 100_000  # left empty at each end of a chromosome
_ZOOM_LEVELS = 3

# The extrusion rule. Its numbers are made up, to give loops about as many and as predictable as real ones.
_SHORTEST_LOOP, _LONGEST_LOOP = 10_000, 1_000_000
_LOOP_RATE = 3  # scales every pair's chance
_BLOCKING = 0.3  # how well a site between the anchors stops cohesin, next to an anchor
_OUTWARD_MOTIF = 0.1  # what is left of the chance when an anchor's motif points away from the loop
_WITH_FACTOR, _WITHOUT_FACTOR = 3, 0.4  # the planted factor's effect at its anchor
_STRAY_CHANCE, _HIGHEST_CHANCE = 0.002, 0.95
_BOUND_SHARE = 0.3  # of the sites, for each factor
_ENHANCER_SHARE = 0.4  # of the sites
_ACTIVE_SHARE = 0.7  # of the genes


def _scatter(rng: np.random.Generator, count: int, grid: int = 1) -> pd.DataFrame:
    """Random places at least `grid` apart, in genome order."""
    frames = []
    for chrom, size in SIZES.items():
        slots = rng.choice((size - 2 * _MARGIN) // (2 * grid), count * size // sum(SIZES.values()), replace=False)
        at = _MARGIN + np.sort(slots) * 2 * grid + rng.integers(0, grid, len(slots))
        frames.append(pd.DataFrame({"chrom": chrom, "at": at}))
    return pd.concat(frames, ignore_index=True)


def _peaks(places: pd.DataFrame, heights: Array, reach: int) -> pd.DataFrame:
    """Three nested boxes make each peak."""
    boxes = [
        pd.DataFrame(
            {
                "chrom": places["chrom"],
                "start": places["at"] - radius,
                "end": places["at"] + radius,
                "value": heights / 3,
            }
        )
        for radius in (reach // 3, reach, 2 * reach)
    ]
    return pd.concat(boxes).query("value > 0")


def _extrude(rng: np.random.Generator, sites: pd.DataFrame, planted: str) -> pd.DataFrame:
    """Cohesin stops at a bound site that points inward; each site between may stop it sooner.

    Every pair has its `chance` of a loop, and the `count` of reads with which it is detected, or 0.
    """
    axis = pd.factorize(sites["chrom"])[0] * 10**9 + sites["at"].to_numpy()
    left, right = expand_ranges(
        np.searchsorted(axis, axis + _SHORTEST_LOOP), np.searchsorted(axis, axis + _LONGEST_LOOP)
    )
    holding = (sites["strength"] / (sites["strength"] + 1)).to_numpy()
    passing = np.r_[0, np.cumsum(np.log1p(-_BLOCKING * holding))]
    forward = (sites["strand"] == "+").to_numpy()
    chance = _LOOP_RATE * holding[left] * holding[right] * np.exp(passing[right] - passing[left + 1])
    chance *= np.where(forward[left], 1, _OUTWARD_MOTIF) * np.where(forward[right], _OUTWARD_MOTIF, 1)
    chance *= np.where(sites["bound"].to_numpy()[left if planted == "left" else right], _WITH_FACTOR, _WITHOUT_FACTOR)
    made = rng.random(len(chance)) < _STRAY_CHANCE + np.minimum(chance, _HIGHEST_CHANCE)
    count = np.zeros(len(chance), int)
    count[made] = 2 + rng.poisson(10 * chance[made])
    return pd.DataFrame({"left": left, "right": right, "chance": np.minimum(chance, _HIGHEST_CHANCE), "count": count})


def _tracks(rng: np.random.Generator, sites: pd.DataFrame, genes: pd.DataFrame, factor: str) -> dict[str, pd.DataFrame]:
    def noisy(values: pd.Series) -> Array:
        return np.asarray(values.to_numpy() * rng.lognormal(0, 0.3, len(values)))

    def elsewhere(count: int, reach: int) -> pd.DataFrame:
        places = _scatter(rng, count)
        return _peaks(places, rng.lognormal(1.5, 0.5, len(places)), reach)

    def bodies(values: pd.Series) -> pd.DataFrame:
        return genes[["chrom", "start", "end"]].assign(value=noisy(values)).query("value > 0")

    tracks = {name: [_peaks(sites, 20 * noisy(sites["strength"]), 120)] for name in ("CTCF", "RAD21")}
    for name in FACTORS:
        bound = sites["bound"] if name == factor else pd.Series(rng.random(len(sites)) < _BOUND_SHARE)
        tracks[name] = [_peaks(sites, 10 * noisy(bound.astype(float)), 120), elsewhere(600, 120)]
    tracks |= {name: [_peaks(genes, 4 * noisy(genes["activity"]), 500)] for name in PROMOTER_MARKS}
    tracks |= {name: [bodies(genes["activity"])] for name in BODY_MARKS}
    tracks["H3K4me1"] = [_peaks(sites, 8 * sites["enhancer"].to_numpy(), 400), elsewhere(500, 400)]
    tracks["DNase"] = [
        _peaks(sites, 5 * noisy(sites["strength"] ** 0.3), 100),
        _peaks(genes, 3 * noisy(genes["activity"]), 200),
    ]
    silenced = pd.Series(np.where(genes["activity"] == 0, 2.0, 0))
    tracks["H3K27me3"] = [bodies(silenced), elsewhere(100, 9000)]
    tracks["H3K9me3"] = [elsewhere(200, 15_000)]
    background = {name: elsewhere(400, 300).eval("value = value / 8") for name in tracks}
    return {name: pd.concat([*parts, background[name]]) for name, parts in tracks.items()}


def _write_bigwig(path: Path, boxes: pd.DataFrame) -> None:
    by_chrom = boxes.groupby("chrom")
    with pyBigWig.open(str(path.absolute()), "w") as file:  # absolute, so that it is never taken for a URL
        file.addHeader(list(SIZES.items()), maxZooms=_ZOOM_LEVELS)
        for chrom in SIZES:
            steps = Steps.summing(*(by_chrom.get_group(chrom)[name].to_numpy() for name in ("start", "end", "value")))
            breaks, covered = steps.breaks.astype(int), steps.levels != 0
            starts, ends, levels = (column[covered].tolist() for column in (breaks[:-1], breaks[1:], steps.levels))
            file.addEntries([chrom] * len(levels), starts, ends=ends, values=levels)


def _write_table(path: Path, header: bool = False, **columns: object) -> None:
    with replacing(path) as out:
        pd.DataFrame(columns).to_csv(out, sep="\t", index=False, header=header, float_format="%.4g")


def _cell_line(
    folder: Path, rng: np.random.Generator, cell: str, sites: pd.DataFrame, genes: pd.DataFrame
) -> tuple[str, Array]:
    """Writes its files, and returns its part of the study file and its genes' expression."""
    factor, side = PLANTED[cell]
    sites = sites.assign(
        strength=sites["strength"] * rng.lognormal(0, 0.4, len(sites)),
        bound=rng.random(len(sites)) < _BOUND_SHARE,
        enhancer=np.where(rng.random(len(sites)) < _ENHANCER_SHARE, rng.uniform(0.5, 2, len(sites)), 0),
    )
    active = rng.random(len(genes)) < _ACTIVE_SHARE
    genes = genes.assign(activity=np.where(active, rng.lognormal(0.5, 0.7, len(genes)), 0))
    pairs = _extrude(rng, sites, side)
    loops = pairs[pairs["count"] > 0].reset_index(drop=True)
    anchors: dict[str, object] = {}
    for end in ("left", "right"):
        anchor = sites.iloc[loops[end]].reset_index()
        start, stop = (anchor["at"] + sign * rng.integers(100, 900, len(anchor)) for sign in (-1, 1))
        anchors |= {f"{end}_chrom": anchor["chrom"], f"{end}_start": start, f"{end}_end": stop}
    _write_table(folder / cell / "loops.simulated.bedpe", False, **anchors, name="simulated", count=loops["count"])
    _write_table(
        folder / cell / "RAD21.simulated.narrowPeak",
        chrom=sites["chrom"], start=sites["at"] - 150, end=sites["at"] + 150, name="simulated", score=0, strand=".",
        signal=20 * sites["strength"] * rng.lognormal(0, 0.2, len(sites)), p=-1, q=-1, summit=150,
    )  # fmt: skip
    text = (
        f'\n[cell_lines.{cell}]\nloops = "{cell}/loops.simulated.bedpe"\nsites = "{cell}/RAD21.simulated.narrowPeak"\n'
    )
    if cell == _WITH_MAP:
        write_contacts(folder / cell / "contacts.simulated.cool", SIZES, sites, pairs, rng.spawn(1)[0])
        text += f'contacts = "{cell}/contacts.simulated.cool"\n'
    text += f"\n[cell_lines.{cell}.tracks]\n"
    for name, boxes in _tracks(rng, sites, genes, factor).items():
        _write_bigwig(folder / cell / f"{name}.simulated.bigWig", boxes)
        text += f'{name} = "{cell}/{name}.simulated.bigWig"\n'

    # An enhancer at one end of a loop raises the gene whose promoter is at the other.
    ends = loops[["left", "right"]].to_numpy()
    brought = np.bincount(ends.ravel(), sites["enhancer"].to_numpy()[ends[:, ::-1].ravel()], len(sites))
    boost = np.where(genes["site"] >= 0, brought[genes["site"]], 0)
    return text, (genes["activity"] ** 2 * (1 + 2 * boost) * rng.lognormal(0, 0.3, len(genes))).to_numpy()


def _genes(rng: np.random.Generator, sites: pd.DataFrame) -> pd.DataFrame:
    """Half of the promoters lie 1 kb from a site, so that loops can reach them."""
    chosen = rng.choice(len(sites), _GENES // 2, replace=False)
    on_sites = sites.iloc[chosen][["chrom", "at"]].assign(site=chosen).eval("at = at + 1000")
    genes = pd.concat([on_sites, _scatter(rng, _GENES // 2).assign(site=-1)]).sort_values(
        ["chrom", "at"], ignore_index=True
    )
    length, forward = rng.integers(3000, 30_000, len(genes)), rng.random(len(genes)) < 0.5
    start = np.where(forward, genes["at"], genes["at"] - length)
    names = [f"SIM{number + 1}" for number in range(len(genes))]
    return genes.assign(start=start, end=start + length, name=names, strand=np.where(forward, "+", "-"))


def write_simulated(folder: Path, seed: int = 0) -> str:
    """Writes the input files and returns the study file's text."""
    rng = np.random.default_rng(seed)
    sites = _scatter(rng, _SITES, grid=3000)
    sites = sites.assign(strength=rng.lognormal(0, 0.8, len(sites)), strand=rng.choice(["+", "-"], len(sites)))
    genes = _genes(rng, sites)
    write_text(folder / "simulated.chrom.sizes", "".join(f"{chrom}\t{size}\n" for chrom, size in SIZES.items()))
    _write_table(
        folder / "genes.simulated.bed",
        False,
        **genes[["chrom", "start", "end", "name"]],
        score=0,
        strand=genes["strand"],
    )
    motifs = sites[["chrom"]].assign(
        start=sites["at"] - 9, end=sites["at"] + 10, name="simulated",
        score=rng.uniform(5.6, 9, len(sites)), strand=sites["strand"],
    )  # fmt: skip
    _write_table(folder / "motifs.simulated.bed", False, **motifs)
    write_genome(folder / "genome.simulated.2bit", SIZES, motifs, rng.spawn(1)[0])
    lines = {cell: _cell_line(folder, rng, cell, sites, genes) for cell in PLANTED}
    levels = {cell: expression for cell, (_, expression) in lines.items()}
    _write_table(folder / "expression.simulated.tsv", True, gene=genes["name"], **levels)
    planted = " and ".join(f"{factor} at the {side} anchor in {cell}" for cell, (factor, side) in PLANTED.items())
    return (
        'name = "Simulated study"\nsimulated = true\n'
        f'description = "Made-up data. Loops follow a simple extrusion rule and are helped by {planted}. '
        'The genome is random, with a CTCF motif planted at each site."\n'
        'assembly = "simulated.chrom.sizes"\ngenes = "genes.simulated.bed"\nmotifs = "motifs.simulated.bed"\n'
        'genome = "genome.simulated.2bit"\nexpression = "expression.simulated.tsv"\n\n[settings]\nmax_loops = 1500\n'
        + "".join(text for text, _ in lines.values())
    )

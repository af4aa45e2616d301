"""Large simulated inputs. Each is written once and then reused."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyBigWig
import pysam
from harness import WORK, real_study

from loopscope.core.api import Study
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.loop_writers import write_loops
from loopscope.core.pairs.candidates import Candidates, as_loops
from loopscope.core.pairs.sample import anchor_strengths
from loopscope.core.pairs.sites import SITE_SPACING, Sites

SIZES = {name: size for name, size in read_assembly("hg19").sizes.items() if name not in ("chrY", "chrM")}


def bigwig_file(chromosomes: int = len(SIZES), seed: int = 0) -> Path:
    """Noise in runs of about 45 bp over the last chromosomes of the genome, as dense as ChIP-seq coverage."""
    path, rng = WORK / f"noise-{chromosomes}-{seed}.bigWig", np.random.default_rng(seed)
    if not path.exists():
        with pyBigWig.open(str(path.absolute()), "w") as file:
            file.addHeader(list(SIZES.items()), maxZooms=4)
            for chrom, size in list(SIZES.items())[-chromosomes:]:
                breaks = np.cumsum(rng.integers(10, 80, size // 46))
                values = rng.poisson(2, len(breaks) - 1) * 0.37
                file.addEntries(np.full(len(values), chrom), breaks[:-1], ends=breaks[1:], values=values)
    return path


def bigwig_study(tracks: int) -> Path:
    """A study whose tracks are all links to one whole-genome bigWig, each opened and read for itself."""
    folder = WORK / f"bigwigs-{tracks}"
    folder.mkdir(exist_ok=True)
    text = 'name = "Generated"\nsimulated = true\nassembly = "hg19"\n'
    text += '[cell_lines.Noise]\nloops = "loops.bedpe"\n[cell_lines.Noise.tracks]\n'
    shutil.copy(loop_file(12_000), folder / "loops.bedpe")
    for number in range(1, tracks + 1):
        link = folder / f"noise{number}.bigWig"
        if not link.exists():
            link.hardlink_to(bigwig_file())
        text += f'Noise{number} = "{link.name}"\n'
    (folder / "study.toml").write_text(text)
    return folder


def bam_file(reads: int) -> Path:
    path, rng = WORK / f"reads-{reads}.bam", np.random.default_rng(0)
    if not path.exists():
        header = {"HD": {"SO": "coordinate"}, "SQ": [{"SN": name, "LN": size} for name, size in SIZES.items()]}
        with pysam.AlignmentFile(str(path), "wb", header=header, threads=2) as bam:
            read = pysam.AlignedSegment(bam.header)
            read.query_name, read.query_sequence, read.cigarstring, read.mapping_quality = "r", "ACGT" * 9, "36M", 30
            for number, size in enumerate(SIZES.values()):
                read.reference_id = number
                for start in np.sort(rng.integers(0, size - 36, reads * size // sum(SIZES.values()))).tolist():
                    read.reference_start = start
                    bam.write(read)
        pysam.index(str(path))
    return path


def bedgraph_file(rows: int, shuffled: bool) -> Path:
    """Noise in equal steps over the genome. The shuffled file is also gzipped."""
    path, rng = WORK / f"noise-{rows}.bedGraph{'.gz' if shuffled else ''}", np.random.default_rng(0)
    if not path.exists():
        step = sum(SIZES.values()) // rows - 1
        firsts = np.cumsum([0, *(size // step for size in SIZES.values())])
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
        with gzip.open(path, "wb", 1) if shuffled else path.open("wb") as out:
            for places in np.array_split(rng.permutation(rows) if shuffled else np.arange(rows), 20):
                chrom = np.searchsorted(firsts, places, "right") - 1
                start = (places - firsts[chrom]) * step
                columns = [pa.array(list(SIZES)).take(chrom), start, start + step, rng.poisson(2, len(places)) / 8]
                pyarrow.csv.write_csv(pa.table(columns, names=["chrom", "start", "end", "value"]), out, options)
    return path


def loop_file(count: int) -> Path:
    path, rng = WORK / f"loops-{count}.bedpe", np.random.default_rng(0)
    sizes = np.array(list(SIZES.values()))
    chosen = rng.choice(len(sizes), count, p=sizes / sizes.sum())
    chrom, left = np.array(list(SIZES))[chosen], rng.integers(1_000_000, sizes[chosen] - 2_100_000)
    right = left + rng.lognormal(np.log(160_000), 0.8, count).clip(10_000, 1_000_000).astype(int)
    columns = (chrom, left, left + 1, chrom, right, right + 1, rng.integers(2, 50, count))
    pd.DataFrame(dict(enumerate(columns))).to_csv(path, sep="\t", header=False, index=False)
    return path


def peak_file(source: Path, copies: int) -> Path:
    """The same peaks on `copies` times as many chromosomes; see `sizes_file`."""
    peaks, path = pd.read_csv(source, sep="\t", header=None), WORK / f"{copies}x-{source.name.removesuffix('.gz')}"
    names = [0, 3] if "bedpe" in source.name else [0]
    parts = [
        peaks.apply(lambda column, n=n: column + f"c{n}" if column.name in names else column) for n in range(copies)
    ]
    pd.concat(parts).to_csv(path, sep="\t", header=False, index=False)
    return path


def sizes_file(copies: int) -> Path:
    (path := WORK / f"{copies}x.chrom.sizes").write_text(
        "".join(f"{c}c{n}\t{size}\n" for n in range(copies) for c, size in SIZES.items())
    )
    return path


def variant_file(sites: pd.DataFrame, count: int) -> Path:
    """Single bases, each on a site."""
    path, chosen = WORK / "variants.bed", sites.sample(count, random_state=0)
    chosen[["chrom", "position"]].assign(end=chosen["position"] + 1).to_csv(path, sep="\t", header=False, index=False)
    return path


def many_sites_study(count: int, tracks: int) -> Path:
    """Peak tracks on `count` sites of hg19, of which RAD21 has all. Loops favour strong sites that lie close."""
    folder, rng = WORK / f"sites-{count}-{tracks}", np.random.default_rng(0)
    if (folder / "study.toml").exists():
        return folder
    folder.mkdir(exist_ok=True)
    step = 2 * SITE_SPACING  # so that thinning removes none
    slots = pd.concat(pd.DataFrame({"chrom": c, "at": np.arange(step, size - step, step)}) for c, size in SIZES.items())
    sites = slots.iloc[np.sort(rng.choice(len(slots), count, replace=False))]
    chrom, at, strength = sites["chrom"].to_numpy(), sites["at"].to_numpy(), rng.lognormal(3, 1, count)

    loops = count // 5
    left = rng.choice(count, loops, p=strength / strength.sum())
    nearby = np.minimum(left[:, None] + rng.geometric(0.1, (loops, 3)), count - 1)
    right = nearby[np.arange(loops), strength[nearby].argmax(axis=1)]
    ends = [column for end in (left, right) for column in (chrom[end], at[end] - 500, at[end] + 500)]
    pd.DataFrame(dict(enumerate(ends))).to_csv(folder / "loops.bedpe", sep="\t", header=False, index=False)

    text = 'name = "Generated"\nsimulated = true\nassembly = "hg19"\n'
    text += '[cell_lines.Dense]\nloops = "loops.bedpe"\n[cell_lines.Dense.tracks]\n'
    for name in ("RAD21", "CTCF", *(f"Noise{number}" for number in range(1, tracks - 1))):
        heights = strength if name == "RAD21" else strength * rng.lognormal(0, 1, count)
        columns = (chrom, at - 150, at + 150, ".", 0, ".", heights.round(2), -1, -1, 150)
        peaks = pd.DataFrame(dict(enumerate(columns)))
        if name != "RAD21":
            peaks = peaks[rng.random(count) < 0.3]
        peaks.to_csv(folder / f"{name}.narrowPeak", sep="\t", header=False, index=False)
        text += f'{name} = "{name}.narrowPeak"\n'
    (folder / "study.toml").write_text(text)
    return folder


def scaled_study(times: int) -> Path:
    """The real study's CTCF and RAD21 peaks and two whole-genome bigWigs of noise, with `times` as many loops in the
    files and in the sample. The loops are drawn at random, favouring strong sites that lie close together."""
    real, folder = Study(real_study()), WORK / f"scaled-{times}"
    folder.mkdir(exist_ok=True)
    text = 'name = "Generated"\nsimulated = true\nassembly = "hg19"\n'
    shared = {"genes": real.spec.file("genes"), "motifs": real.spec.file("motifs")}
    shared["expression"] = real.spec.expression.file
    text += "".join(f'{key} = "{real.locate(str(source))}"\n' for key, source in shared.items())
    text += f'[settings]\nmax_loops = {times * real.settings.max_loops}\n[groups]\nOne = "tf"\nTwo = "histone"\n'
    for cell in real.cells:
        pairs = real.run(Candidates(cell)).pairs
        weights = anchor_strengths(pairs, real.run(Sites(cell)).sites).prod(axis=1) / (pairs["right"] - pairs["left"])
        drawn = np.random.default_rng(0).choice(
            len(pairs), times * pairs["label"].sum(), replace=False, p=np.sqrt(weights) / np.sqrt(weights).sum()
        )
        with (folder / f"{cell}.bedpe").open("wb") as out:
            write_loops(as_loops(pairs.iloc[np.sort(drawn)]), out)
        tracks = {name: real.locate(real.line(cell).tracks[name].file[0]) for name in ("CTCF", "RAD21")}
        tracks |= {"One": bigwig_file(), "Two": bigwig_file(seed=1)}
        text += f'[cell_lines.{cell}]\nloops = "{cell}.bedpe"\n[cell_lines.{cell}.tracks]\n'
        text += "".join(f'{name} = "{path}"\n' for name, path in tracks.items())
    (folder / "study.toml").write_text(text)
    return folder

"""What most labs have: CTCF peaks, and a genome. Strong sites face each other in twos, between weak ones."""

import numpy as np
import pandas as pd
from planted import write_peaks
from sequences import CONSENSUS, other_strand

SIZES = {"chr1": 1_500_000, "chr2": 1_400_000}
PEAKS, GENOME, ASSEMBLY = "Mine_CTCF.narrowPeak", "genome.fa", "toy.chrom.sizes"
_UNIT = 120_000  # holds a forward site, three weak ones and a reverse site
_PLACES = {10_000: "+", 30_000: "", 45_000: "", 60_000: "", 80_000: "-"}


def planted_sites():
    rows = [
        (chrom, start + offset, strand)
        for chrom, size in SIZES.items()
        for start in range(0, size - _UNIT, _UNIT)
        for offset, strand in _PLACES.items()
    ]
    sites = pd.DataFrame(rows, columns=["chrom", "at", "strand"])
    noise = np.random.default_rng(0).uniform(1, 1.5, len(sites))
    return sites.assign(height=np.where(sites["strand"] == "", 5, 100) * noise)


def write_files(folder, sequenced=tuple(SIZES)):
    """The genome has only the `sequenced` chromosomes. Each motif's middle base is its site's summit."""
    folder.mkdir(exist_ok=True)
    sites = planted_sites()
    write_peaks(folder / PEAKS, sites[["chrom", "at"]], sites["height"])
    (folder / ASSEMBLY).write_text("".join(f"{chrom}\t{size}\n" for chrom, size in SIZES.items()))
    with (folder / GENOME).open("w") as fasta:
        for chrom in sequenced:
            bases = bytearray(b"AT" * (SIZES[chrom] // 2))
            for at, strand in sites.query("chrom == @chrom and strand != ''")[["at", "strand"]].to_numpy():
                bases[at - 9 : at + 10] = (CONSENSUS if strand == "+" else other_strand(CONSENSUS)).encode()
            fasta.write(f">{chrom}\n{bases.decode()}\n")
    return folder


def write_study(folder, genome=True, tracks=f'CTCF = "{PEAKS}"', sequenced=tuple(SIZES)):
    write_files(folder, sequenced)
    named = f'genome = "{GENOME}"\n' if genome else ""
    (folder / "study.toml").write_text(
        f'assembly = "{ASSEMBLY}"\nsimulated = true\n{named}\n[cell_lines.Mine.tracks]\n{tracks}\n'
    )
    return folder

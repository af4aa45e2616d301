"""A study of CTCF and RAD21 peaks on a genome with planted motifs. It has no loops, so nothing is trained."""

import numpy as np
import pandas as pd
from planted import write_peaks
from sequences import other_strand

from loopscope.core import api

LENGTH = 1_200_000
MOTIF = "ACACCACCAGGGGGCAGAT"  # 15.9 bits, as at a good site
WEAK_MOTIF = MOTIF[:13] + "T" + MOTIF[14:]  # 12.5 bits


def planted_sites(count=50):
    """On chr1. A site's motif begins 9 bases before `at`; every fifth is weak."""
    rng = np.random.default_rng(0)
    at = 50_000 + 11_000 * np.sort(rng.choice(100, count, replace=False)) + rng.integers(0, 1000, count)
    sites = pd.DataFrame({"chrom": "chr1", "at": at, "forward": rng.random(count) < 0.5})
    sites["motif"] = np.where(np.arange(count) % 5 == 0, WEAK_MOTIF, MOTIF)
    heights = rng.lognormal(3, 0.8, count)
    return sites.assign(RAD21=heights, CTCF=heights * rng.lognormal(0, 0.3, count))


def write_motif_study(folder, sites, genome=True, settings=""):
    """Between the motifs all bases are A, and chr3 has no sequence."""
    folder.mkdir(parents=True, exist_ok=True)
    sites = sites.sort_values(["chrom", "at"])
    (folder / "toy.chrom.sizes").write_text(f"chr1\t{2 * LENGTH}\nchr2\t{LENGTH}\nchr3\t{20 * LENGTH}\n")
    records = []
    for chrom, size in (("chr1", 2 * LENGTH), ("chr2", LENGTH)):
        bases = bytearray(b"A" * size)
        for site in sites[sites["chrom"] == chrom].itertuples():
            bases[site.at - 9 : site.at + 10] = (site.motif if site.forward else other_strand(site.motif)).encode()
        records.append(f">{chrom}\n{bases.decode()}\n")
    (folder / "toy.fa").write_text("".join(records))
    places = sites[["chrom", "at"]]
    write_peaks(folder / "RAD21.narrowPeak", places, sites["RAD21"])
    beside = places.assign(at=places["at"] + np.where(sites["forward"], -10, 10))  # cohesin rests inside the loop
    write_peaks(folder / "CTCF.narrowPeak", beside, sites["CTCF"])
    genes = [f"{site.chrom}\t{site.at + 300}\t{site.at + 900}\tG{site.at}\t0\t+\n" for site in sites.itertuples()]
    (folder / "genes.bed").write_text("".join(genes))
    (folder / "study.toml").write_text(
        'assembly = "toy.chrom.sizes"\ngenes = "genes.bed"\n'
        + ('genome = "toy.fa"\n' if genome else "")
        + f"[settings]\nmax_span = 300000\n{settings}\n"
        + '[cell_lines.A.tracks]\nRAD21 = "RAD21.narrowPeak"\nCTCF = "CTCF.narrowPeak"\n'
    )
    return api.Study(folder, threads=2)

"""`loopscope variants` on the real study, with files in which every row needs its loops predicted again."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from generated import variant_file
from harness import WORK, Rows, loopscope, real_study

from loopscope.core.api import Study
from loopscope.core.features.motifs import SiteMotifs
from loopscope.core.genome.dna import LETTERS
from loopscope.core.pairs.sites import Sites
from loopscope.core.study.inputs.genome import genome_of

COUNT, CELL = 5000, "GM12878"
REARRANGED_BASES = 20_000


def _vcf(name: str, chroms: pd.Series, positions: pd.Series, ref: object, alt: object, info: str = ".") -> Path:
    columns = {"#CHROM": chroms, "POS": positions, "ID": ".", "REF": ref, "ALT": alt, "QUAL": ".", "FILTER": "."}
    pd.DataFrame(columns | {"INFO": info}).to_csv(WORK / name, sep="\t", index=False)
    return WORK / name


def _rearrangements(sites: pd.DataFrame) -> Path:
    chosen = sites[sites["position"] > REARRANGED_BASES].sample(COUNT, random_state=0)
    kinds = np.resize(["<DEL>", "<INV>", "<DUP>", "<INS>"], COUNT)
    starts = chosen["position"] - REARRANGED_BASES // 2
    return _vcf("rearrangements.vcf", chosen["chrom"], starts, "N", kinds, f"SVLEN={REARRANGED_BASES}")


def _snps_in_motifs(study: Study) -> Path:
    rng, motifs = np.random.default_rng(0), study.run(SiteMotifs(CELL)).rows
    chosen = motifs[motifs["scanned"]].sample(COUNT, replace=True, random_state=0)
    positions = pd.Series(rng.integers(chosen["start"], chosen["end"]), chosen.index)
    ref = genome_of(study).windows(chosen["chrom"], positions, 1)[:, 0]
    alt, letters = (ref + rng.integers(1, 4, COUNT)) % 4, np.array(list(LETTERS))
    return _vcf("snps.vcf", chosen["chrom"].to_numpy(), positions.to_numpy() + 1, letters[ref], letters[alt])


def _timed(folder: Path, file: Path) -> str:
    usage = loopscope("variants", folder, file, "--cell-line", CELL, "-o", WORK / "ranking.tsv")
    edits = pd.read_csv(WORK / "ranking.tsv", sep="\t")["edit"].nunique()
    return f"{usage}, {usage.cpu_seconds:.1f} CPU s, {edits:,} different edits"


def variants() -> Rows:
    folder, genome = WORK / "encode-variants", os.environ.get("LOOPSCOPE_GENOME")
    if not folder.exists():
        real_study(folder.name)
    file = folder / "study.toml"
    if genome and "\ngenome =" not in file.read_text():
        file.write_text(file.read_text().replace("\nassembly =", f'\ngenome = "{Path(genome).absolute()}"\nassembly ='))
    study = Study(folder)
    sites = study.run(Sites(CELL)).sites
    loopscope("variants", folder, variant_file(sites, 1), "--cell-line", CELL)  # trains the model
    yield f"{COUNT:,} positions, each on another site: all worst cases", _timed(folder, variant_file(sites, COUNT))
    yield f"{COUNT:,} rearrangements of 20 kb, each at another site", _timed(folder, _rearrangements(sites))
    if genome:
        yield f"{COUNT:,} SNPs, each inside a site's motif", _timed(folder, _snps_in_motifs(study))

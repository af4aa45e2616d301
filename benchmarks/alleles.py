"""Which allele score does better on SNPs with measured allele-specific CTCF binding: the motif's or the network's?

`python benchmarks/alleles.py STUDY SNPS.tsv [CELL]`. The study needs a genome; the table has AlleleDB's columns.
Every SNP is scored by the fold of the network that held its chromosome out.
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from loopscope.core.analyses.prediction.landscape import MOTIF_REACH
from loopscope.core.analyses.sequence.explain import allele_scores
from loopscope.core.analyses.sequence.network import BindingNet
from loopscope.core.analyses.variants.binding import Allele, allele_effects
from loopscope.core.api import Study
from loopscope.core.features.motifs import matrix_of
from loopscope.core.pairs.sites import Sites
from loopscope.core.study.inputs.genome import genome_of

TRACK = "CTCF"
RESAMPLES = 2000
SAME_SITE = 200  # bp; SNPs this close share reads, so they are resampled together


def measured_snps(file: str) -> pd.DataFrame:
    """Each SNP once, with log2 of its alt reads over its ref reads, summed over the people who were tested."""
    rows = pd.read_csv(file, sep="\t")
    snps = rows.groupby(["chr", "start", "ref", "alt"], as_index=False)[["cA", "cC", "cG", "cT"]].sum()
    ratios = [(snp[f"c{snp['alt']}"] + 0.5) / (snp[f"c{snp['ref']}"] + 0.5) for snp in snps.to_dict("records")]
    new_site = (snps["chr"] != snps["chr"].shift()) | (snps["start"].diff() > SAME_SITE)
    return snps.assign(measured=np.log2(ratios), site=new_site.cumsum())


def at_sites(snps: pd.DataFrame, sites: pd.DataFrame) -> pd.DataFrame:
    """Those that `loopscope variants` would score, each with the nearest summit."""
    summits = sites[["chrom", "position"]].set_axis(["chr", "summit"], axis=1).astype({"chr": "str", "summit": "int64"})
    near = pd.merge_asof(
        snps.sort_values("start"),
        summits.sort_values("summit"),
        left_on="start",
        right_on="summit",
        by="chr",
        direction="nearest",
        tolerance=MOTIF_REACH,
    )
    return near.dropna(subset="summit").astype({"summit": int})


def scored(study: Study, cell: str, snps: pd.DataFrame) -> pd.DataFrame:
    network = study.run(BindingNet(cell))
    folds = network.folds(snps["chr"], snps["summit"])
    for chrom, fold in set(zip(snps["chr"], folds, strict=True)):
        assert set(network.scores["fold"][network.scores["chrom"] == chrom]) == {fold}, f"{chrom} was not held out"
    alleles = [Allele(*row) for row in snps[["chr", "start", "ref", "alt", "summit"]].to_numpy()]
    motif = [effect.binding_change for effect in allele_effects(genome_of(study), matrix_of(study), alleles)]
    return snps.assign(motif=motif, network=allele_scores(study, network, TRACK, alleles)).dropna()


def right_sign(score: np.ndarray, measured: np.ndarray) -> float:
    """A score of 0 makes no call, and counts as the half that a guess would get."""
    return float(np.mean((1 + np.sign(score) * np.sign(measured)) / 2))


def spearman(score: np.ndarray, measured: np.ndarray) -> float:
    """A score that is the same for all SNPs, as the motif's is in some resamples, ranks nothing."""
    if np.ptp(score) == 0:
        return 0.0
    return float(np.corrcoef(rankdata(score), rankdata(measured))[0, 1])


def compared(snps: pd.DataFrame, statistic: Callable[[np.ndarray, np.ndarray], float]) -> list[str]:
    """The motif, the network and the network less the motif, each with a 95% interval from resampling sites."""
    motif, network, measured = snps[["motif", "network", "measured"]].to_numpy().T
    sites, rng = list(snps.groupby("site").indices.values()), np.random.default_rng(0)

    def figures(rows: np.ndarray) -> list[float]:
        first, second = (statistic(score[rows], measured[rows]) for score in (motif, network))
        return [first, second, second - first]

    draws = rng.integers(len(sites), size=(RESAMPLES, len(sites)))
    resampled = [figures(np.concatenate([sites[site] for site in draw])) for draw in draws]
    lows, highs = np.quantile(resampled, [0.025, 0.975], axis=0)
    values = figures(np.arange(len(snps)))
    return [f"{value:.2f} ({low:.2f} to {high:.2f})" for value, low, high in zip(values, lows, highs, strict=True)]


def main(folder: str, file: str, cell: str = "GM12878") -> None:
    study, snps = Study(folder), measured_snps(file)
    centred = scored(study, cell, snps.assign(summit=snps["start"]))
    sets = {
        "All, with the window on the SNP": centred,
        "Of those, where the motif's score changes": centred[centred["motif"] != 0],
        "Of those, where it does not": centred[centred["motif"] == 0],
        f"At a site of {cell}, with the window on its summit": scored(
            study, cell, at_sites(snps, study.run(Sites(cell)).sites)
        ),
    }
    print(f"{len(snps)} SNPs, of which {len(snps) - len(centred)} lack a score.\n")
    print("| SNPs | Number | Measure | Motif | Network | Network less motif |\n|---|---|---|---|---|---|")
    for name, rows in sets.items():
        measures = (
            {"Right sign": right_sign, "Spearman": spearman} if rows["motif"].any() else {"Right sign": right_sign}
        )
        for measure, statistic in measures.items():
            print("|", " | ".join([name, str(len(rows)), measure, *compared(rows, statistic)]), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])

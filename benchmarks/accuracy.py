"""The accuracy of genome-wide prediction, and the precision of the shipped models' tiers.

    python benchmarks/accuracy.py PART STUDY

STUDY is the `encode` example, and LOOPSCOPE_DATA the folder of real files. The parts `test-line` and `transfer`
write what they measure into the shipped models' recipes.
"""

import json
import os
import sys
from dataclasses import replace
from itertools import permutations, product
from pathlib import Path

import pandas as pd

from loopscope.core import api
from loopscope.core.analyses.prediction import shipping
from loopscope.core.analyses.prediction.directions import pool_sites
from loopscope.core.analyses.prediction.landscape import describe_sites
from loopscope.core.analyses.prediction.model import score_genome
from loopscope.core.analyses.prediction.shipped import FOLDER, shipped_scorer
from loopscope.core.analyses.prediction.shipping import TRACK_SETS, LineFiles, model_name
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.features.motifs import ctcf_matrix, site_motifs
from loopscope.core.io.genomes import open_genome
from loopscope.core.io.peaks import read_peaks
from loopscope.core.learning.metrics import average_precision
from loopscope.core.pairs.candidates import Candidates
from loopscope.core.pairs.sites import Sites, thin

CHOSEN_ON = ["chr1", "chr6", "chr11", "chr16"]
SEQUENCED = ["chr20", "chr21", "chrX"]
GENOME = "genome/hg19.chr20_21_X.fa.gz"
TEST_LINE = "HeLa-S3"
MODELS = list(product(TRACK_SETS, (True, False)))


def show(title: str, scored: pd.DataFrame) -> None:
    labels = scored["label"].to_numpy()
    ours, formula = (average_precision(labels, scored[name].to_numpy()) for name in ("score", "formula"))
    print(f"{title}: {ours:.3f}, formula {formula:.3f} ({labels.sum():,} loops in {len(labels):,} pairs)", flush=True)


def record(name: str, line: str, scored: pd.DataFrame) -> None:
    show(f"{name} in {line}", scored)
    path, precisions = FOLDER / f"{name}.recipe.json", shipping.tier_precisions(scored)
    recipe = json.loads(path.read_text())
    for tier in recipe["tiers"]:
        if tier["name"] in precisions:
            tier["measured"][line] = precisions[tier["name"]]
        reached = scored["label"][scored["score"] >= tier["score"]]
        print(f"  {tier['name']}: precision {precisions.get(tier['name'])}; {len(reached):,} pairs from here up")
    path.write_text(json.dumps(recipe) + "\n")


def read_test_line(study: api.Study, real: Path) -> LineFiles:
    folder = real / "test_line" / TEST_LINE
    files = {name: next(folder.glob(f"*{name.title()}*.narrowPeak.gz")) for name in TRACK_SETS[0]}
    return replace(
        LineFiles.of(study, study.cells[0]),
        peaks={name: read_peaks(path, study.assembly)[0] for name, path in files.items()},
        loops=api.read_loops(folder / "CTCF_ChIAPET_Tang2015.txt", "hg19"),
    )


def scan_in_test_line(study: api.Study, real: Path) -> None:
    """The shipped models in the test line, on the chromosomes whose sequence is at hand."""
    line, genome = read_test_line(study, real), open_genome(real / GENOME, study.assembly)
    line = replace(line, loops=line.loops[line.loops["chrom"].isin(SEQUENCED)])
    for tracks in TRACK_SETS:
        sites = thin(line.peaks[tracks[-1]], study.assembly)
        scanned = replace(line, motifs=site_motifs(sites, genome, ctcf_matrix(), line.motifs, study.assembly))
        for title, files in (("listed", line), ("scanned", scanned)):
            scored = shipping.tested(shipped_scorer(tracks, True, study.threads), files, tracks, True)
            show(f"{model_name(tracks, True)}, {', '.join(SEQUENCED)}, {title}", scored)


def in_test_line(study: api.Study, real: Path) -> None:
    """The shipped models in a cell line that had no part in them."""
    line = read_test_line(study, real)
    for tracks, with_motifs in MODELS:
        scored = shipping.tested(shipped_scorer(tracks, with_motifs, study.threads), line, tracks, with_motifs)
        record(model_name(tracks, with_motifs), TEST_LINE, scored)


def transfer(study: api.Study, real: Path) -> None:
    """Each example line, by models that are made like the shipped ones from the other line alone."""
    lines = {cell: LineFiles.of(study, cell) for cell in study.cells}
    for (tracks, with_motifs), (source, target) in product(MODELS, permutations(lines, 2)):
        scorer = shipping.train_model([lines[source]], tracks, with_motifs, study.threads)
        record(model_name(tracks, with_motifs), target, shipping.tested(scorer, lines[target], tracks, with_motifs))


def held_out(study: api.Study, real: Path) -> None:
    """Each line by its own model and by the other's, with chromosomes held out."""
    for source, target in product(study.cells, repeat=2):
        scores = study.run(default_prediction(study, target, [source])).scores
        scored = study.run(Candidates(target)).pairs.join(scores).query("assayed")
        show(f"{target} from {source}", scored)
        show(f"  without {', '.join(CHOSEN_ON)}", scored[~scored["chrom"].isin(CHOSEN_ON)])


def scan(study: api.Study, real: Path) -> None:
    """Each line's own model, trained with the motif list, on the chromosomes whose sequence is at hand."""
    genome, landscapes = open_genome(real / GENOME, study.assembly), {}
    for cell in study.cells:
        sites, listed = study.run(Sites(cell)).sites, LineFiles.of(study, cell).motifs
        signals = {name: study.signal(cell, name) for name in study.tracks(cell)}
        peaks = {name: study.track(cell, name).peaks(study) for name in signals}
        motifs = site_motifs(sites, genome, ctcf_matrix(), listed, study.assembly)
        landscapes[cell] = describe_sites(sites, study.assembly, signals, peaks, motifs)
    for cell, other in permutations(study.cells, 2):
        prediction = default_prediction(study, cell)
        model, pairs = prediction.model, study.run(Candidates(cell)).pairs
        pairs = pairs[pairs["chrom"].isin(SEQUENCED)].reset_index(drop=True)
        scorers = {chrom: model.scorer(study, study.run(model), chrom) for chrom in SEQUENCED}
        scanned = pool_sites(landscapes[cell], [landscapes[other]], study.assembly)
        for title, landscape in (("listed", study.run(prediction.landscape).sites), ("scanned", scanned)):
            scores = score_genome(landscape, pairs, model.tracks, scorers.__getitem__)
            show(f"{cell}, {', '.join(SEQUENCED)}, {title}", pairs.join(scores))


PARTS = {
    "held-out": held_out,
    "scan": scan,
    "transfer": transfer,
    "test-line": in_test_line,
    "test-line-scan": scan_in_test_line,
}

if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in PARTS:
        sys.exit(f"{__doc__}\nPART is one of {', '.join(PARTS)}.")
    PARTS[sys.argv[1]](api.Study(sys.argv[2]), Path(os.environ["LOOPSCOPE_DATA"]))

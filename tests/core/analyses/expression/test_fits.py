import numpy as np
import pandas as pd
import pytest
from planted import SIZES, add_expression, edit, write_planted

from loopscope.core import api
from loopscope.core.analyses.expression.bins import bin_label
from loopscope.core.analyses.expression.fits import ExpressionFit
from loopscope.core.learning.evaluation import difference


@pytest.mark.parametrize("strands", ["+", "-", "+-"])
def test_the_planted_best_bin_is_found(planted, strands):
    rng = np.random.default_rng(0)
    genes = pd.DataFrame(
        [(chrom, 50_000 + 40_000 * n) for chrom in SIZES for n in range(40)], columns=["chrom", "start"]
    )
    count = len(genes)
    genes = genes.assign(
        end=genes["start"] + 9000,
        name=[f"G{n}" for n in range(count)],
        score=0,
        strand=rng.choice(list(strands), count),
    )
    genes.to_csv(planted / "genes.bed", sep="\t", header=False, index=False)
    activity = rng.lognormal(0, 1, count) * (rng.random(count) < 0.8)
    boxes = []
    for offset in range(-2000, 2000, 100):  # from the start site, along the gene
        first = np.where(genes["strand"] == "+", genes["start"] + offset, genes["end"] - offset - 100)
        boxes.append(
            pd.DataFrame(
                {
                    "chrom": genes["chrom"],
                    "start": first,
                    "end": first + 100,
                    "value": activity if offset == 300 else rng.random(count),
                }
            )
        )
    pd.concat(boxes).to_csv(planted / "mark.bedGraph", sep="\t", header=False, index=False)
    pd.DataFrame({"gene": genes["name"], "A": activity**2}).to_csv(planted / "levels.csv", index=False)
    edit(planted, "simulated = true", 'genes = "genes.bed"\nexpression = "levels.csv"')
    edit(
        planted, "[cell_lines.A.tracks]\n", '[cell_lines.A.tracks]\nH3K4me3 = "mark.bedGraph"\nRNA = "mark.bedGraph"\n'
    )
    result = api.Study(planted).run(ExpressionFit("A"))
    tracks = result.tracks.set_index("track")
    assert bin_label(tracks["best_bin"]["H3K4me3"]) == "+300 to +400 bp from the start"
    assert tracks["level_importance"].idxmax() == tracks["on_off_importance"].idxmax() == "H3K4me3"
    assert "RNA" not in tracks.index
    assert result.summary["pearson"] > 0.95


def test_the_planted_loop_effect_beats_its_control(simulated):
    loops, control = (simulated.run(ExpressionFit("SimA", model)) for model in ("loops", "loops-control"))
    assert difference(loops, control, "pearson").low > 0


@pytest.mark.parametrize(("cell", "floor"), [("GM12878", 0.86), ("K562", 0.82)])
def test_real_two_step_model(encode, cell, floor):
    assert encode.run(ExpressionFit(cell)).summary["pearson"] >= floor


def test_a_mark_that_the_source_lacks_is_no_effect_of_the_cell_line(tmp_path):
    add_expression(write_planted(tmp_path, A={}, B={}), A=["H3K27me3"], B=["H3K27me3", "H3K4me3"])
    study, transfer = api.Study(tmp_path), ExpressionFit("B", trained_on="A")
    moved, home, full = map(study.run, (transfer, transfer.home, ExpressionFit("B")))
    assert home.tracks["track"].tolist() == moved.tracks["track"].tolist()
    assert not home.genes.equals(moved.genes)
    assert difference(moved, home, "pearson").verdict == "within noise"
    assert difference(moved, full, "pearson").high < -0.5

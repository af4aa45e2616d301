import json
import shutil

import numpy as np
import pandas as pd
import pytest

from loopscope.core import api
from loopscope.core.analyses.prediction import shipped
from loopscope.core.pairs.candidates import Candidates


def test_the_shipped_model_says_what_it_lacks(planted):
    with pytest.raises(api.InputError, match="needs CTCF or RAD21 peaks"):
        api.predict_from_peaks("hg19", {"SMC3": planted / "A_RAD21.narrowPeak"})
    with pytest.raises(api.InputError, match="needs CTCF peaks"):
        api.predict_from_peaks("hg19", {"RAD21": planted / "A_RAD21.narrowPeak", "ctcf": "signal.bigWig"})


@pytest.mark.parametrize("with_motifs", [True, False])
def test_the_shipped_model_finds_hi_c_loops_that_it_never_saw(real, with_motifs):
    tracks = {name: real / f"peaks/K562/{name}.narrowPeak.gz" for name in ("RAD21", "CTCF")}
    motifs = real / "annotation/CTCF_motifs_JASPAR_MA0139.1.hg19.bed.gz" if with_motifs else None
    pairs = api.predict_from_peaks("hg19", tracks, motifs).astype({"chrom": str})
    assert len(pairs) == pytest.approx(578_855, abs=100)
    loops = api.read_loops(real / "loops/K562/HiCCUPS_Rao2014_with_motifs.txt.gz", "hg19").query("chrom == 'chr1'")
    near = (
        pairs.query("chrom == 'chr1' and called")
        .merge(loops)
        .query("start1 - 5000 <= left < end1 + 5000 and start2 - 5000 <= right < end2 + 5000")
    )
    # Calls are under 2% of the candidates, so chance would find a few percent.
    assert pairs["called"].mean() < 0.02
    assert len(near.drop_duplicates(["start1", "start2"])) > (0.25 if with_motifs else 0.15) * len(loops)


def predict_planted(planted, with_motifs):
    """The planted RAD21 peaks serve as CTCF too, with motifs that point right and left in turn."""
    peaks = planted / "A_RAD21.narrowPeak"
    rows = pd.read_csv(peaks, sep="\t", header=None)
    motifs = pd.DataFrame({"chrom": rows[0], "start": rows[1] + 140, "end": rows[1] + 159, "name": "CTCF"})
    motifs = motifs.assign(score=500, strand=np.resize(["+", "-"], len(rows)))
    motifs.to_csv(planted / "motifs.bed", sep="\t", header=False, index=False)
    motif_file = planted / "motifs.bed" if with_motifs else None
    return api.predict_from_peaks(planted / "toy.chrom.sizes", {"RAD21": peaks, "CTCF": peaks}, motif_file, jobs=1)


@pytest.mark.parametrize("with_motifs", [True, False])
def test_the_shipped_model_scores_every_candidate_and_prefers_near_ones(planted, with_motifs):
    scored = predict_planted(planted, with_motifs)
    assert scored["left"].tolist() == api.Study(planted).run(Candidates("A")).pairs["left"].tolist()
    assert scored["score"].between(0, 1).all()
    span = scored["right"] - scored["left"]
    assert scored["score"][span < 300_000].mean() > 2 * scored["score"][span > 700_000].mean()


@pytest.mark.parametrize("with_motifs", [True, False])
def test_a_recipe_with_two_features_swapped_is_refused(planted, tmp_path, monkeypatch, with_motifs):
    folder = shutil.copytree(shipped.FOLDER, tmp_path / "model")
    for path in folder.glob("*.recipe.json"):
        recipe = json.loads(path.read_text())
        swap = {"span": "extrusion", "extrusion": "span"}
        path.write_text(json.dumps(recipe | {"features": [swap.get(name, name) for name in recipe["features"]]}))
    monkeypatch.setattr(shipped, "FOLDER", folder)
    with pytest.raises(api.InputError, match="expects 'extrusion' where this version computes 'span'"):
        predict_planted(planted, with_motifs)

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from planted import edit

from loopscope.core import api
from loopscope.core.analyses.prediction import shipped, shipping
from loopscope.core.analyses.prediction.features import PairFeatures
from loopscope.core.analyses.prediction.shipping import TRACK_SETS, LineFiles
from loopscope.core.io.motifs import read_motifs
from loopscope.core.io.peaks import read_peaks, read_regions
from loopscope.core.learning.metrics import average_precision

BOTH = TRACK_SETS[0]


def test_a_tiers_precision_is_that_of_its_own_pairs():
    scored = pd.DataFrame({"score": [0.9, 0.5, 0.5, 0.5, 0.2, 0.1, 0.01], "label": [1, 1, 1, 0, 1, 0, 1]})
    assert shipping.tier_precisions(scored) == {"high": 0.75, "low": 0.5}


def test_training_writes_every_model_and_each_reads_back(planted, tmp_path, monkeypatch):
    monkeypatch.setattr(shipping, "_TREES", 3)
    edit(planted, 'YY1 = "A_YY1', 'CTCF = "A_YY1')
    with pytest.raises(api.InputError, match="and motifs"):
        shipping.train_shipped(api.Study(planted), tmp_path / "model")
    (planted / "motifs.bed").write_text("chr1\t1000\t1019\tCTCF\t15\t+\n")
    edit(planted, "simulated = true", 'simulated = true\nmotifs = "motifs.bed"')
    study = api.Study(planted, threads=1)
    shipping.train_shipped(study, tmp_path / "model")
    assert {path.name for path in (tmp_path / "model").iterdir()} == {p.name for p in shipped.FOLDER.glob("*.json")}
    monkeypatch.setattr(shipped, "FOLDER", tmp_path / "model")
    line = LineFiles.of(study, "A")
    scorers = shipped.shipped_scorer(BOTH, True), shipping.train_model([line], BOTH, True)
    pd.testing.assert_frame_equal(*(shipping.tested(scorer, line, BOTH, True) for scorer in scorers))


def test_every_shipped_tier_was_measured_and_higher_ones_did_better():
    for path in shipped.FOLDER.glob("*.recipe.json"):
        tiers = pd.DataFrame({tier["name"]: tier["measured"] for tier in json.loads(path.read_text())["tiers"]})
        assert set(tiers.index) == {"GM12878", "K562", "HeLa-S3"}, path.name
        assert (tiers["high"] > tiers["medium"]).all() and (tiers["medium"] > tiers["low"]).all(), path.name


@pytest.fixture(scope="module")
def hela(real, hg19):
    folder, annotation = real / "test_line/HeLa-S3", real / "annotation"
    peaks = {name: read_peaks(next(folder.glob(f"*{name.title()}*.narrowPeak.gz")), hg19)[0] for name in BOTH}
    loops = api.read_loops(folder / "CTCF_ChIAPET_Tang2015.txt", "hg19")
    motifs = read_motifs(annotation / "CTCF_motifs_LoopAnchor.hg19.tsv", hg19)[0]
    return LineFiles(hg19, peaks, loops, motifs, read_regions(annotation / "hg19-blacklist.v2.bed.gz", hg19)[0])


@pytest.mark.parametrize(("tracks", "floor"), [(BOTH, 0.58), (("CTCF",), 0.40)])
def test_real_accuracy_in_the_test_line(hela, tracks, floor):
    scored = shipping.tested(shipped.shipped_scorer(tracks, True), hela, tracks, True)
    ours, formula = (
        average_precision(scored["label"].to_numpy(), scored[name].to_numpy()) for name in ("score", "formula")
    )
    assert ours > max(floor, formula)


@pytest.mark.parametrize("tracks", TRACK_SETS)
def test_real_loops_score_lower_when_a_site_is_weaker(hela, tracks):
    on_chr2 = {name: rows[rows["chrom"] == "chr2"] for name, rows in hela.peaks.items()}
    landscape, pairs = replace(hela, peaks=on_chr2).labelled(tracks, True)
    left, right = pairs["left_site"].to_numpy(), pairs["right_site"].to_numpy()
    hit = np.arange(len(landscape)) % 40 == 0
    weaker = landscape.copy()
    weaker.loc[hit, ["weight", *landscape.filter(regex="^(rank|at:|around:)")]] *= 0.5
    rows, scorer = np.flatnonzero(hit[left] | hit[right]), shipped.shipped_scorer(tracks, True)
    before, after = (scorer.score(PairFeatures(sites, left, right, tracks), rows) for sites in (landscape, weaker))
    likely = before >= shipping.TIERS["low"]
    assert likely.sum() > 20
    assert (after < before)[likely].all()

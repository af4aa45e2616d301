import numpy as np
import pandas as pd
import pytest
from every_kind import RELEASED

from loopscope.core import api
from loopscope.core.analyses.prediction.features import PairFeatures
from loopscope.core.analyses.prediction.landscape import describe_sites, motif_bits
from loopscope.core.analyses.prediction.model import score_genome
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.pairs.candidates import Candidates

SITES = pd.DataFrame({"chrom": "chr1", "position": 50_000 * np.arange(1, 7), "strength": 1.0, "blacklisted": False})


def motifs(scores, strands="+", offset=0):
    start = SITES["position"] + offset - 9
    return pd.DataFrame({"chrom": "chr1", "start": start, "end": start + 19, "strand": strands, "score": scores})


def test_a_direction_is_trusted_by_its_motifs_score_and_a_weak_motif_gives_nothing_else(hg19):
    landscape = describe_sites(SITES, hg19, {}, {}, motifs([3, 6, 11, 15, 20, 20], list("+++++-")).assign(scanned=True))
    features = PairFeatures(landscape, np.arange(5), np.full(5, 5), [])
    table = pd.DataFrame(features.matrix(np.arange(4)), columns=features.names)  # the left sites are the weaker
    assert table["second points inward"].is_monotonic_increasing
    assert table["second points inward"].between(0.7, 0.99).all() and table["second points inward"].is_unique
    assert (table["second motif inward"] > 0).tolist() == [False, False, False, True]


def test_a_list_gives_no_motif_that_a_scan_could_not(hg19):
    own = motifs(20.0).assign(scanned=False)
    further = [motifs(15.0, "-", 30), motifs(24.0, "-", 150), motifs(24.0, "-", 1500)]
    listed = pd.concat([own, *further]).sort_values("start", ignore_index=True).assign(scanned=False)
    scanned = describe_sites(SITES, hg19, {}, {}, own.assign(scanned=True))
    pd.testing.assert_frame_equal(describe_sites(SITES, hg19, {}, {}, listed), scanned)


def test_the_unit_of_a_motif_files_scores_does_not_matter(hg19):
    scores = np.array([5.0, 9, 6, 8, 7, 10])
    small, large = (motif_bits(describe_sites(SITES, hg19, {}, {}, motifs(each))) for each in (scores, 100 * scores))
    np.testing.assert_allclose(small, large)
    assert small.min() >= 8 and small.argmax() == scores.argmax()


@pytest.mark.parametrize("train_on", [(), ("A",)])
def test_a_model_of_format_1_gives_the_scores_that_it_stored(train_on):
    study = api.Study(RELEASED, read_only=True)
    prediction = default_prediction(study, "B", train_on)
    model, trained = prediction.model, study.stored(prediction.model)
    sites, pairs = study.stored(prediction.landscape).sites, study.stored(Candidates("B")).pairs
    assert motif_bits(sites).any()
    scores = score_genome(sites, pairs, model.tracks, lambda chrom: model.scorer(study, trained, chrom))
    pd.testing.assert_frame_equal(scores, study.stored(prediction).scores, rtol=1e-4)

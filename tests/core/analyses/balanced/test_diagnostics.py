from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.diagnostics import Unsnapped, random_split_fit, shared_anchors
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.transfer.fits import Transfer
from loopscope.core.pairs.sample import Sample


def auroc(study, task):
    return study.run(task).summary["auroc"]


def test_a_planted_leak_passes_the_random_split_and_fails_held_out_chromosomes(tmp_path):
    """Some sites loop for no reason that any track shows, so a model can only learn them by heart."""

    def by_heart(sites, left, right, rng):
        return (rng.random(len(sites)) < 0.03)[left]

    line = {"rule": by_heart, "seed": 5, "sites_a_chromosome": 160}
    study = api.Study(write_planted(tmp_path, A=line, Twin=line))
    assert auroc(study, random_split_fit("A")) > 0.8
    assert auroc(study, Fit("A")) < 0.62
    assert auroc(study, Transfer(("Twin",), Fit("A"))) < 0.62  # the twin's copy of the chromosome is held out too
    shared = shared_anchors(study, study.run(Sample("A")).pairs)
    assert (shared["strict"], shared["paper"] > 0.9) == (0, True)


def test_unsnapped_anchors_score_high_for_no_reason(tmp_path):
    study = api.Study(write_planted(tmp_path, A={"rule": lambda sites, left, right, rng: rng.random(len(left)) < 0.15}))
    assert auroc(study, random_split_fit("A")) < 0.62
    assert auroc(study, Unsnapped("A", "outer")) > 0.95

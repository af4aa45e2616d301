"""The loop models, their transfer and their explanations. They share a file so that each network is trained once."""

import numpy as np
import pandas as pd
import pytest
from convergent import CHROMS, UNSEQUENCED, write_convergent
from planted import edit

from loopscope.core.analyses.sequence.analysis import Choice
from loopscope.core.analyses.sequence.loop_explanation import explain_loop
from loopscope.core.analyses.sequence.loop_models import loop_notes
from loopscope.core.analyses.sequence.loop_pairs import LoopPairs
from loopscope.core.analyses.sequence.loops import LoopBaselines, LoopNet, network_dataset
from loopscope.core.analyses.sequence.transfer import PooledLoopNet, TransferredLoopNet, auroc_gain
from loopscope.core.analyses.sequence.windows import sequence_splits
from loopscope.core.api import Study
from loopscope.core.errors import InputError
from loopscope.core.genome.dna import reverse_complement
from loopscope.core.learning.cross_validation import cross_validate
from loopscope.core.learning.dataset import Dataset
from loopscope.core.learning.deep import has_torch
from loopscope.core.learning.deep.anchors import AnchorNetwork, anchor_values
from loopscope.core.learning.deep.binding import BindingNetwork
from loopscope.core.learning.metrics import auroc

needs_torch = pytest.mark.skipif(not has_torch(), reason="needs PyTorch")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_convergent(tmp_path_factory.mktemp("convergent"))


@pytest.fixture(scope="module")
def study(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(AnchorNetwork.defaults, "passes", 12)  # a planted rule is learnt sooner than a real one
        patch.setitem(BindingNetwork.defaults, "most_steps", 100)
        yield Study(folder, threads=1)


def aurocs(study, task):
    return study.run(task).summary["auroc"].tolist()


@pytest.mark.parametrize("negatives", ["distance", "rewired"])
def test_every_loop_is_counted_and_each_chromosome_is_balanced(folder, study, negatives):
    pairs, loops = study.run(LoopPairs("A", negatives)), pd.read_csv(folder / "A.bedpe", sep="\t", header=None)
    assert pairs.report.kept + sum(pairs.report.dropped.values()) == len(loops)
    assert pairs.report.dropped["without sequence"] == (loops[0] == UNSEQUENCED).sum()
    assert (pairs.rows.groupby("chrom")["label"].mean() == 0.5).all()
    assert pairs.bases.shape[:2] == pairs.chromatin.shape[:2] == (2 * pairs.report.kept, 2)


def test_the_baselines_find_convergence_and_nothing_in_the_peak_heights(study):
    motif, trees = aurocs(study, LoopBaselines("A"))
    assert motif == pytest.approx(1)
    assert abs(trees - 0.5) < 0.12


@needs_torch
def test_the_network_recovers_the_orientation_rule(study):
    assert aurocs(study, LoopNet("A"))[0] > 0.95
    assert abs(aurocs(study, LoopNet("A", features="chromatin"))[0] - 0.5) < 0.12
    pairs, result = study.run(LoopPairs("A")), study.run(LoopNet("A"))
    loops = pairs.bases[(pairs.rows["label"] & (result.scores["fold"] == 0)).to_numpy()]
    divergent = loops[:, ::-1]
    assert result.network(0).predict(anchor_values(divergent)).mean() < 0.1


@needs_torch
def test_shuffled_labels_give_chance(study):
    pairs = study.run(LoopPairs("A"))
    data = network_dataset(pairs, "sequence")
    labels = np.random.default_rng(0).permutation(data.targets)
    fitted = cross_validate(Dataset(data.values, labels), AnchorNetwork(), sequence_splits(pairs.rows, study))
    assert abs(auroc(labels, fitted.predictions) - 0.5) < 0.1


@needs_torch
def test_a_pair_scores_the_same_from_the_other_strand_and_after_saving():
    rng = np.random.default_rng(0)
    bases, chromatin = rng.integers(0, 4, (40, 2, 261), np.uint8), rng.exponential(size=(40, 2, 3, 5))
    values = anchor_values(bases, chromatin)
    network = AnchorNetwork({"passes": 2}).fit(Dataset(values, np.arange(40) < 20), np.arange(40))
    scores = network.predict(values)
    mirrored = anchor_values(reverse_complement(bases[:, ::-1]), chromatin[:, ::-1, :, ::-1])
    np.testing.assert_allclose(network.predict(mirrored), scores, atol=1e-6)
    for swapped in (anchor_values(bases[:, ::-1], chromatin), anchor_values(bases, chromatin[:, ::-1])):
        assert np.abs(network.predict(swapped) - scores).max() > 1e-3
    np.testing.assert_array_equal(AnchorNetwork().load(network.save()).predict(values), scores)


@needs_torch
def test_no_stage_of_a_transfer_saw_the_held_out_chromosome(study, monkeypatch):
    """Each fit is noted with the windows that it learned from, and traced back by the filters that it started with."""
    fits = {}

    def noting(fit):
        def noted(self, data, rows):
            fit(self, data, rows)
            if isinstance(self, AnchorNetwork):
                windows, start = data.values["bases"][rows, 0], self.start["tower.first.weight"].tobytes()
            else:
                windows, start = data.values[rows], None
            fits[self.save()["tower.first.weight"].tobytes()] = ({window.tobytes() for window in windows}, start)
            return self

        return noted

    for kind in (AnchorNetwork, BindingNetwork):
        monkeypatch.setattr(kind, "fit", noting(kind.fit))
    task = TransferredLoopNet("A")
    result = study.run(task)
    samples = [study.run(LoopPairs(cell)) for cell in "AB"]
    rows = pd.concat(sample.rows for sample in samples)
    lefts = [window.tobytes() for sample in samples for window in sample.bases[:, 0]]
    chrom_of = dict(zip(lefts, rows["chrom"], strict=True))
    only_in_b = set(lefts) - {window.tobytes() for window in samples[0].bases[:, 0]}
    for (fold, held_out), _ in result.scores.groupby(["fold", "chrom"]):
        stages, filters = [], result.state(fold)["tower.first.weight"].tobytes()
        while filters:
            windows, filters = fits[filters]
            stages.append(windows)
            assert {chrom_of[window] for window in windows if window in chrom_of} == set(CHROMS) - {held_out}
        tuning, pooling, _binding = stages
        assert pooling & only_in_b
        assert not tuning & only_in_b

    transferred, from_scratch = aurocs(study, task)[0], aurocs(study, task.from_scratch)[0]
    gain = auroc_gain(result, study.run(task.from_scratch))
    assert transferred > 0.95
    assert gain.low <= gain.value == transferred - from_scratch <= gain.high
    assert any(f"changes the AUROC by {gain}" in note for note in loop_notes(study, "A"))


@needs_torch
def test_mutagenesis_equals_one_by_one_prediction_and_saliency_lies_on_the_motifs(study):
    result = study.run(LoopNet("A"))
    loop = result.scores[result.scores["label"]].iloc[-1]
    explained = explain_loop(study, result, loop["chrom"], loop["left"], loop["right"])
    network, bases = result.network(loop["fold"]), np.stack([anchor.bases for anchor in explained])
    before = network.log_odds(anchor_values(bases[None]))[0]
    for side, anchor in enumerate(explained):
        assert anchor.start + 100 == loop[["left", "right"]].iloc[side]
        assert anchor.prediction == pytest.approx(loop["score"], abs=1e-5)
        for place in (0, 30, *range(91, 110), 200):
            for letter in range(4):
                changed = bases.copy()
                changed[side, place] = letter
                change = (network.log_odds(anchor_values(changed[None]))[0] - before) / np.log(2)
                assert anchor.mutagenesis[place, letter] == pytest.approx(change, abs=1e-3)
        own = anchor.own_saliency.sum(axis=1)
        assert 91 <= own.argmax() < 110
        first_order = anchor.saliency - own[:, None]
        assert np.corrcoef(first_order.ravel(), anchor.mutagenesis.ravel())[0, 1] > 0.8
    with pytest.raises(InputError, match="lacks some or all"):
        explain_loop(study, result, UNSEQUENCED, 3000, 15_000)
    with pytest.raises(InputError, match="sequence alone"):
        explain_loop(study, study.run(LoopNet("A", features="chromatin")), "chr1", 3000, 15_000)


def test_too_few_loops_are_reported_and_sites_must_be_summits(tmp_path):
    folder = write_convergent(tmp_path, max_loops=20)
    edit(folder, 'RAD21 = "B.narrowPeak"', 'YY1 = "B.narrowPeak"')
    study, choice = Study(folder), Choice(tracks=["loops"])
    for task in (LoopBaselines("A"), LoopNet("A")):
        assert study.run(task).summary.empty
    assert PooledLoopNet("A") in list(choice.deep_tasks(study))
    assert {task.cell for task in choice.tasks(study)} == {"A"}
    notes = " ".join(choice.notes(study))
    assert "A has no loop models with distance negatives: 20 loops" in notes
    assert "B has no loop models, since they need summits" in notes

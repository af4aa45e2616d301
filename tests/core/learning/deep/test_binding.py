import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from loopscope.core.errors import InputError
from loopscope.core.genome.dna import encode, reverse_complement
from loopscope.core.learning import deep
from loopscope.core.learning.cross_validation import cross_validate
from loopscope.core.learning.dataset import Dataset
from loopscope.core.learning.deep.binding import UNLABELLED, BindingNetwork
from loopscope.core.learning.metrics import auroc
from loopscope.core.learning.splits import fold_splits

torch = pytest.importorskip("torch")

ROWS = 1200
SMALL = {"width": 61, "filters": 8, "filter_length": 11, "hidden": 16, "batch": 32, "most_steps": 200}
SPLITS = fold_splits(pd.Series(np.repeat(["a", "b"], ROWS // 2)), {"a": 0, "b": 1})


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    bases, labels = rng.integers(0, 4, (ROWS, 81), dtype=np.uint8), rng.random(ROWS) < 0.5
    for row in np.flatnonzero(labels):
        start = rng.integers(25, 45)
        bases[row, start : start + 10] = encode("GATTACAGGC")
    turned = rng.random(ROWS) < 0.5
    bases[turned] = reverse_complement(bases[turned])
    return Dataset(bases, labels)


@pytest.fixture(scope="module")
def fitted(data):
    return cross_validate(data, BindingNetwork(SMALL), SPLITS)


def test_a_planted_motif_is_learnt_and_shuffled_labels_give_chance(data, fitted):
    assert auroc(data.targets, fitted.predictions[:, 0]) > 0.97
    labels = np.random.default_rng(1).permutation(data.targets)
    shuffled = cross_validate(Dataset(data.values, labels), BindingNetwork(SMALL), SPLITS)
    assert auroc(labels, shuffled.predictions[:, 0]) == pytest.approx(0.5, abs=0.06)


def test_both_strands_get_exactly_the_same_score(data, fitted):
    model = fitted.folds[0].model
    np.testing.assert_array_equal(model.predict(data.values), model.predict(reverse_complement(data.values)))


def test_the_seed_alone_decides_the_numbers(data):
    def predictions(seed, threads):
        torch.set_num_threads(threads)
        torch.manual_seed(threads)
        found = cross_validate(data, BindingNetwork(SMALL | {"most_steps": 20}, seed, threads), SPLITS)
        return found.predictions

    before = torch.get_num_threads()
    try:
        np.testing.assert_array_equal(predictions(0, 1), predictions(0, 4))
        assert not np.array_equal(predictions(0, 1), predictions(1, 1))
    finally:
        torch.set_num_threads(before)


def test_unlabelled_rows_teach_a_track_nothing(data):
    """As negatives, they would bring the first track's score for its motif down to a fifth."""
    own = np.arange(ROWS) % 5 == 0
    targets = np.stack([np.where(own, data.targets, UNLABELLED), np.where(own, UNLABELLED, data.targets)], axis=1)
    model = BindingNetwork(SMALL).fit(Dataset(data.values, targets), np.arange(ROWS))
    assert model.predict(data.values[data.targets])[:, 0].mean() > 0.7


def test_weights_are_plain_arrays_that_give_the_same_scores(data, fitted):
    fold = fitted.folds[0]
    state = fold.model.save()
    assert {value.dtype for name, value in state.items() if name != "options"} == {np.dtype("float32")}
    np.testing.assert_array_equal(BindingNetwork().load(state).predict(data.values[fold.split.test]), fold.predictions)


def test_without_pytorch_the_message_gives_the_command(data, monkeypatch):
    monkeypatch.setattr(deep, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'pip install "\.\[deep\]"'):
        BindingNetwork().fit(data, np.arange(ROWS))


def test_pytorch_is_not_imported_until_a_network_is_used():
    modules = ["core.api", "core.cli", "core.analyses.sequence.filters", "dashboard.app"]
    script = f"import sys, {', '.join(f'loopscope.{name}' for name in modules)}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "loopscope.core.learning.deep.binding" in loaded
    assert not loaded & {"torch", "pyjaspar"}

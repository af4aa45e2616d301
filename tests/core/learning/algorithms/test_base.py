import numpy as np
import pytest
from planted import edit

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.expression.fits import LevelTrees
from loopscope.core.analyses.expression.levels import to_level
from loopscope.core.analyses.expression.two_step import TwoStep
from loopscope.core.analyses.prediction.model import PairTrees
from loopscope.core.engine.archive import Archive, Entry, write_archive
from loopscope.core.learning.algorithms.boosting import Boosting
from loopscope.core.learning.algorithms.forward_selection import ForwardSelection
from loopscope.core.learning.algorithms.registry import ALGORITHMS
from loopscope.core.learning.dataset import Dataset


def test_faulty_algorithm_settings_name_the_key(planted):
    edit(planted, "n_estimators = 20", "n_estimators = -3")
    with pytest.raises(api.InputError, match=r"algorithms\.rf.*n_estimators"):
        api.Study(planted).run(Fit("A", algorithm="rf"))


@pytest.mark.parametrize(
    "kind", [*ALGORITHMS.values(), ForwardSelection, TwoStep, PairTrees, LevelTrees], ids=lambda kind: kind.__name__
)
def test_every_estimator_predicts_the_same_from_an_archive(tmp_path, kind):
    rng = np.random.default_rng(0)
    values = rng.exponential(size=(300, 2, 3)).astype(np.float32)
    values[rng.random(values.shape) < 0.2] = 0
    targets = to_level(values[:, 0, 0]) if kind in (TwoStep, LevelTrees) else values[:, 0, 0] > 0.6
    if kind not in (ForwardSelection, TwoStep):
        values = values.reshape(300, -1)
    fitted = kind(getattr(kind, "defaults", Boosting.defaults)).fit(Dataset(values, targets), np.arange(250))
    state = fitted.save()
    write_archive(tmp_path / "model.zip", [Entry(*part) for part in state.items()])
    archive = Archive(tmp_path / "model.zip")
    loaded = kind().load({name: archive.read(name) for name in state})
    expected = fitted.predict(values[250:])
    assert np.ptp(expected) > 0.1
    np.testing.assert_array_equal(loaded.predict(values[250:]), expected)

"""Boosted trees, by XGBoost."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from ...genome.arrays import Array
from ..dataset import Dataset
from .base import Algorithm, Settings, Shape, State

if TYPE_CHECKING:
    from xgboost import QuantileDMatrix

_BATCH_CELLS = 20_000_000
_BUILT_IN = {"objective": "binary:logistic", "max_bin": 32}
# XGBoost keeps quantiles and histograms of each column, and indexes each value that is not missing.
_BYTES_A_COLUMN, _BYTES_A_VALUE = 35_000, 14


def _sparse_rows(values: Array) -> Any:
    from scipy.sparse import csr_matrix

    present = values != 0
    columns = np.broadcast_to(np.arange(values.shape[1], dtype=np.int32), values.shape)[present]
    return csr_matrix((values[present], columns, np.r_[0, np.cumsum(np.count_nonzero(present, axis=1))]), values.shape)


def _batch_iterator(count: int, read: Callable[[int], dict[str, Any]]) -> Any:
    import xgboost

    # A class is freed only by the cycle collector, so its methods must not close over the matrix.
    class Batches(xgboost.DataIter):
        def __init__(self, read_batch: Callable[[int], dict[str, Any]]) -> None:
            super().__init__()
            self.read_batch, self.given = read_batch, 0

        def reset(self) -> None:
            self.given = 0

        def next(self, input_data: Callable[..., None]) -> bool:
            if self.given == count:
                return False
            input_data(**self.read_batch(self.given))
            self.given += 1
            return True

    return Batches(read)


class Boosting(Algorithm):
    """XGBoost. A 0 counts as missing, so that the mostly empty columns of peak tracks cost little."""

    name = "xgboost"
    label = "XGBoost"
    defaults: ClassVar[Settings] = {"n_estimators": 100, "max_depth": 3, "learning_rate": 0.1}
    tunable = frozenset({"max_bin", "subsample", "colsample_bytree", "min_child_weight", "reg_lambda", "gamma"})
    has_importance = True
    models_are_kept = True
    threaded = True
    bytes_a_cell = 5

    missing: ClassVar[float] = 0.0
    output: ClassVar[str] = "value"  # or "margin", for log-odds
    quantile_rows: ClassVar[int] = 3000  # they place 32 quantiles as well as all rows do

    def _start(self, values: Array, rows: Array) -> Array | None:
        """The log-odds from which the trees start in these rows, where that is not one for all."""
        return None

    def _quantised(
        self, data: Dataset, rows: Array, bins: int, like: "QuantileDMatrix | None" = None
    ) -> "QuantileDMatrix":
        """Fed in batches, so that no second copy of a large matrix exists."""
        import xgboost

        batches = np.array_split(rows, 1 + len(rows) * data.values.shape[1] // _BATCH_CELLS)

        def read(number: int) -> dict[str, Any]:
            batch = batches[number]
            values = _sparse_rows(data.values[batch]) if self.missing == 0 else data.values[batch]
            weights = None if data.weights is None or like is None else data.weights[batch]
            start = self._start(data.values, batch)
            return {"data": values, "label": data.targets[batch], "weight": weights, "base_margin": start}

        if len(batches) == 1:
            return xgboost.QuantileDMatrix(**read(0), max_bin=bins, nthread=self.threads, ref=like)
        iterator = _batch_iterator(len(batches), read)
        return xgboost.QuantileDMatrix(iterator, max_bin=bins, nthread=self.threads, ref=like)

    def _learn(self, data: Dataset, rows: Array) -> None:
        import xgboost

        options = {**_BUILT_IN, "seed": self.seed, "nthread": self.threads, **self.settings}
        rounds, bins = options.pop("n_estimators"), options["max_bin"]
        quantiles = self._quantised(data, rows[:: 1 + len(rows) // self.quantile_rows], bins)
        self._booster = xgboost.train(options, self._quantised(data, rows, bins, quantiles), rounds)

    def predict(self, values: Array) -> Array:
        predicted = self._booster.inplace_predict(values, missing=self.missing, predict_type=self.output)
        return np.asarray(predicted).reshape(-1)

    def contributions(self, values: Array) -> Array:
        """SHAP values, (rows, columns + 1). The last column is the log-odds that they start from."""
        import xgboost

        matrix = xgboost.DMatrix(values, missing=self.missing, nthread=1)
        return np.asarray(self._booster.predict(matrix, pred_contribs=True))

    def importance(self) -> Array:
        """Total gain. XGBoost's own `feature_importances_` is a mean per split, which does not add over bins."""
        gains = np.zeros(self._booster.num_features())
        for name, gain in self._booster.get_score(importance_type="total_gain").items():
            gains[int(name.removeprefix("f"))] = gain
        return gains

    def save(self) -> State:
        """XGBoost's own JSON."""
        return dict(json.loads(self._booster.save_raw("json")))

    def load(self, state: State) -> Self:
        import xgboost

        self._booster = xgboost.Booster(model_file=bytearray(json.dumps(state).encode()))
        self._booster.set_param({"nthread": self.threads})
        return self

    def memory(self, shape: Shape) -> float:
        index = _BYTES_A_COLUMN * shape.columns + _BYTES_A_VALUE * shape.rows * shape.dense_columns
        return super().memory(shape) + index

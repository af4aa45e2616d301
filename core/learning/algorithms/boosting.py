"""XGBoost. It is given sparse rows, in which a 0 is "missing": scoring must use the same form."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ...genome.arrays import Array
from .base import Model, Settings, Training

if TYPE_CHECKING:
    from xgboost import Booster, QuantileDMatrix

_BATCH_CELLS = 20_000_000
_QUANTILE_ROWS = 3000


def sparse_rows(values: Array) -> Any:
    from scipy.sparse import csr_matrix

    present = values != 0
    columns = np.broadcast_to(np.arange(values.shape[1], dtype=np.int32), values.shape)[present]
    return csr_matrix((values[present], columns, np.r_[0, np.cumsum(np.count_nonzero(present, axis=1))]), values.shape)


def _quantised(data: Training, rows: Array, bins: int, like: "QuantileDMatrix | None" = None) -> "QuantileDMatrix":
    """Fed in batches, so that no second copy of a large matrix exists."""
    import xgboost

    batches = np.array_split(rows, 1 + len(rows) * data.values.shape[1] // _BATCH_CELLS)
    only = sparse_rows(data.values[rows]) if len(batches) == 1 else None

    # A class is freed only by the cycle collector, so its methods must not close over the matrix.
    class Batches(xgboost.DataIter):
        def __init__(self, read: Callable[[Array], dict[str, Any]]) -> None:
            super().__init__()
            self.read, self.given = read, 0

        def reset(self) -> None:
            self.given = 0

        def next(self, input_data: Callable[..., None]) -> bool:
            if self.given == len(batches):
                return False
            input_data(**self.read(batches[self.given]))
            self.given += 1
            return True

    def read(batch: Array) -> dict[str, Any]:
        return {"data": sparse_rows(data.values[batch]) if only is None else only, "label": data.labels[batch]}

    return xgboost.QuantileDMatrix(Batches(read), max_bin=bins, nthread=data.threads, ref=like)


def total_gain(booster: "Booster") -> Array:
    """`feature_importances_` is a mean per split, which does not add over bins; the total does."""
    gains = np.zeros(booster.num_features())
    for name, gain in booster.get_score(importance_type="total_gain").items():
        gains[int(name[1:])] = gain
    return gains


def dump_booster(booster: "Booster") -> Any:
    return json.loads(booster.save_raw("json"))


def load_booster(dumped: Any, threads: int = 1) -> "Booster":
    import xgboost

    booster = xgboost.Booster(model_file=bytearray(json.dumps(dumped).encode()))
    booster.set_param({"nthread": threads})
    return booster


def score_rows(booster: "Booster", values: Array) -> Array:
    return np.asarray(booster.inplace_predict(values, missing=0.0))


def fit_xgboost(data: Training, settings: Settings) -> Model:
    import xgboost

    options = {
        "objective": "binary:logistic",
        "max_bin": 32,
        "seed": data.seed,
        "nthread": data.threads,
        **settings,
    }
    rounds = options.pop("n_estimators")
    # Some thousand training rows place 32 quantiles as well as all of them do.
    quantiles = _quantised(data, data.rows[:: 1 + len(data.rows) // _QUANTILE_ROWS], options["max_bin"])
    booster = xgboost.train(options, _quantised(data, data.rows, options["max_bin"], quantiles), rounds)
    return Model(lambda values: score_rows(booster, values), total_gain(booster), lambda: dump_booster(booster))

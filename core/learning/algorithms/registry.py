"""The algorithms, with the settings of Vanhaeren et al. 2020. To add one, write its fit and list it here."""

from ...errors import InputError
from .base import Algorithm, Model, Settings, Training
from .boosting import fit_xgboost
from .scaled import fit_network, fit_svm
from .trees import fit_forest, fit_tree

_TREE = frozenset({"min_samples_leaf", "min_samples_split", "max_features"})
_NETWORK = frozenset({"alpha", "learning_rate_init", "max_iter", "early_stopping", "n_iter_no_change", "batch_size"})
_BOOSTING = frozenset({"max_bin", "subsample", "colsample_bytree", "min_child_weight", "reg_lambda", "gamma"})

ALGORITHMS = {
    "dt": Algorithm("Decision tree", fit_tree, {"max_depth": 10, "criterion": "entropy"}, _TREE, 0.12, True),
    "rf": Algorithm(
        "Random forest",
        fit_forest,
        {"n_estimators": 250, "max_depth": 8, "criterion": "entropy"},
        _TREE,
        0.15,
        True,
        True,
    ),
    "xgboost": Algorithm(
        "XGBoost",
        fit_xgboost,
        {"n_estimators": 100, "max_depth": 3, "learning_rate": 0.1},
        _BOOSTING,
        0.15,
        True,
        True,
    ),
    "svm": Algorithm("SVM", fit_svm, {"C": 100}, frozenset({"gamma"}), 0.15),
    "mlp": Algorithm("MLP", fit_network, {"hidden_layer_sizes": [20, 100], "alpha": 0.001}, _NETWORK, 0.04),
    "ann": Algorithm("Deep ANN", fit_network, {"hidden_layer_sizes": [120, 10], "alpha": 0.0}, _NETWORK, 0.12),
}
TREES = [name for name, algorithm in ALGORITHMS.items() if algorithm.is_tree]


def check_settings(name: str, given: Settings) -> None:
    if name not in ALGORITHMS:
        raise InputError(f"Unknown algorithm {name!r}. Choose from {', '.join(ALGORITHMS)}.")
    known = {*ALGORITHMS[name].defaults, *ALGORITHMS[name].tunable}
    if unknown := sorted(given.keys() - known):
        raise InputError(f"algorithms.{name}.{unknown[0]} is no setting. Known: {', '.join(sorted(known))}.")


def train(name: str, data: Training, settings: Settings) -> Model:
    try:
        return ALGORITHMS[name].fit(data, settings)
    except (ValueError, TypeError) as error:
        if settings == ALGORITHMS[name].defaults:
            raise
        raise InputError(f"algorithms.{name}: {str(error).splitlines()[0]}") from error

"""The algorithms that users choose from. Their defaults are the settings of Vanhaeren et al. 2020."""

from ...errors import InputError
from .base import Algorithm, Settings
from .boosting import Boosting
from .networks import DeepNetwork, DropoutNetwork, Perceptron
from .svm import SupportVectors
from .trees import DecisionTree, RandomForest

ALGORITHMS: dict[str, type[Algorithm]] = {
    algorithm.name: algorithm
    for algorithm in (DecisionTree, RandomForest, Boosting, SupportVectors, Perceptron, DeepNetwork, DropoutNetwork)
}
DEFAULT_ALGORITHMS = [name for name in ALGORITHMS if name != DropoutNetwork.name]  # the others are built when named
MAIN_ALGORITHM = Boosting.name  # it is built first, and serves wherever one algorithm must do
TREES = [name for name, algorithm in ALGORITHMS.items() if algorithm.has_importance]


def check_settings(name: str, given: Settings) -> None:
    """Refuses an unknown algorithm or setting."""
    if name not in ALGORITHMS:
        raise InputError(f"Unknown algorithm {name!r}. Choose from {', '.join(ALGORITHMS)}.")
    known = {*ALGORITHMS[name].defaults, *ALGORITHMS[name].tunable}
    unknown = sorted(given.keys() - known)
    if unknown:
        raise InputError(f"algorithms.{name}.{unknown[0]} is no setting. Known: {', '.join(sorted(known))}.")

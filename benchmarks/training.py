"""Training on the real study, against stock scikit-learn and XGBoost on the dense matrix."""

import shutil
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import Rows, loopscope, real_study, timed
from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.protocols import protocol_splits
from loopscope.core.api import Study
from loopscope.core.features.subsets import STANDARD

CELL = "GM12878"


def _scaled(model: Any) -> Any:
    return make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), model)


STOCK: dict[str, Callable[[], Any]] = {
    "dt": lambda: DecisionTreeClassifier(max_depth=10, criterion="entropy", random_state=0),
    "rf": lambda: RandomForestClassifier(250, max_depth=8, criterion="entropy", n_jobs=-1, random_state=0),
    "xgboost": lambda: XGBClassifier(n_estimators=100, max_depth=3, learning_rate=0.1),
    "svm": lambda: _scaled(SVC(C=100, cache_size=2000)),
    "mlp": lambda: _scaled(MLPClassifier((20, 100), alpha=0.001, early_stopping=True, random_state=0)),
    "ann": lambda: _scaled(MLPClassifier((120, 10), alpha=0.0, early_stopping=True, random_state=0)),
}


def _stock(study: Study, fit: Fit, protocol: str) -> tuple[float, float]:
    """Seconds to fit and score the protocol's first split, and the accuracy. Binning is not counted."""
    matrix = fit.matrix(study)
    pairs, values = study.run(matrix.sample).pairs, matrix.load(study)
    labels, split = pairs["label"].to_numpy(), protocol_splits(protocol, pairs, study)[0]
    train, test = values[split.train], values[split.test]
    del values
    seconds, called = timed(lambda: STOCK[fit.algorithm]().fit(train, labels[split.train]).predict(test))
    return seconds, float(np.mean(called == labels[split.test]))


def _unbuilt(name: str) -> Any:
    folder = real_study(name)
    shutil.rmtree(folder / "study.loopscope", ignore_errors=True)
    return folder


def grid() -> Rows:
    folder, first = _unbuilt("encode"), []

    def watch(elapsed: float) -> None:
        if not first and any(folder.glob("study.loopscope/results/Fit/*.zip")):
            first.append(elapsed)

    usage = loopscope("build", folder, watch=watch)
    yield "`build` of the real study: first metrics", f"{first[0]:.0f} s"
    yield "all 72 results with importances", f"{usage.seconds / 60:.1f} min, {usage.gigabytes:.1f} GB"
    yield "a second `build`", f"{loopscope('build', folder).seconds:.1f} s"


def xgboost() -> Rows:
    folder = _unbuilt("xgboost")
    ours = loopscope(
        "build", folder, "--cell-line", CELL, "--subset", "all", "--algorithm", "xgboost", "--no-importance"
    )
    study = Study(folder)
    folds = study.run(Fit(CELL)).folds["accuracy"]
    seconds, accuracy = _stock(study, Fit(CELL, layout="uniform"), "strict")
    yield (
        "files to five folds of XGBoost metrics",
        f"{ours.seconds:.1f} s, accuracy {folds[0]:.3f} on the first fold",
    )
    yield (
        "stock `XGBClassifier`, dense `uniform`: one fold timed, times five",
        f"{5 * seconds:.0f} s, accuracy {accuracy:.3f}",
    )
    yield "speed-up", f"{5 * seconds / ours.seconds:.0f}×"


def paper() -> Rows:
    """Stock fits are timed on one subset and scaled by the number of columns; the forest by its square root."""
    folder = real_study()
    study = Study(folder)
    fits = [Fit(CELL, subset, algorithm, "paper") for subset in STANDARD.values() for algorithm in STOCK]
    for fit in fits:
        for task in (fit, *study.results.keys.needs(fit)):
            study.results.path(task).unlink(missing_ok=True)
    ours = loopscope("build", folder, "--protocol", "paper", "--cell-line", CELL, "--no-importance")
    yield (
        "the 36 `paper` results of GM12878, binning included",
        f"{ours.seconds:.0f} s, {ours.gigabytes:.1f} GB",
    )
    total = 0.0
    for algorithm in STOCK:
        sampled = Fit(CELL, STANDARD["architectural"], algorithm, "paper")
        seconds, accuracy = _stock(study, sampled, "paper")
        ratios = [fit.matrix(study).width / sampled.matrix(study).width for fit in fits if fit.algorithm == algorithm]
        total += seconds * sum(ratio ** (0.5 if algorithm == "rf" else 1) for ratio in ratios)
        own = study.run(sampled).summary["accuracy"]
        yield (
            f"stock `{algorithm}` on `architectural`",
            f"{seconds:.0f} s, accuracy {accuracy:.3f} (ours {own:.3f})",
        )
    yield "stock grid, scaled by columns", f"{total:.0f} s; speed-up {total / ours.seconds:.1f}×"

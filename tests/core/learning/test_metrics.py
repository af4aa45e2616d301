import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from loopscope.core.learning.metrics import metrics


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 8)), max_size=30))
def test_metrics_equal_scikit_learns(rows):
    labels, scores = map(np.array, zip(*[(True, 7), (False, 2), *rows], strict=True))
    found, called = metrics(labels, scores / 8), scores > 4
    expected = {"accuracy": reference.accuracy_score(labels, called), "auroc": reference.roc_auc_score(labels, scores)}
    expected["auprc"] = reference.average_precision_score(labels, scores)
    for prefix, average in (("", "binary"), ("macro_", "macro")):
        values = reference.precision_recall_fscore_support(labels, called, average=average)
        expected |= {prefix + name: value for name, value in zip(("precision", "recall", "f1"), values, strict=False)}
    assert found == pytest.approx(expected)

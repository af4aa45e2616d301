"""The shared layout."""

import pandas as pd

from loopscope.dashboard.figures.charts import Marks, dots


def test_a_single_series_has_a_legend_if_it_has_a_name():
    table = pd.DataFrame({"Subset": ["All"], "Accuracy": [0.8], "Model": ["Trained on K562"]})
    assert dots(table, "Subset", "Accuracy", Marks("Model"))["layout"]["showlegend"]
    assert not dots(table, "Subset", "Accuracy")["layout"]["showlegend"]

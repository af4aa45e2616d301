import base64

import numpy as np
import pytest

from loopscope.dashboard.pages import find_block
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View


@pytest.mark.parametrize("algorithm", ["dt", "rf", "xgboost"])
def test_only_what_passes_the_noise_level_is_coloured(simulated, algorithm):
    view = View(Session(simulated.path, read_only=True), {"algorithm": algorithm, "zoom": "left"})
    chart = find_block("/importance", "importance", view)
    above = chart.data[chart.data["Above noise"]]
    assert "REST" in set(above["Track"]) and not {"YY1", "H3K4me3"} & set(above["Track"])
    coloured, faded = (np.frombuffer(base64.b64decode(layer["z"]["bdata"]), "<f4") for layer in chart.figure["data"])
    assert np.isfinite(coloured).tolist() == chart.data.query("450 <= Bin < 550")["Above noise"].tolist()
    assert (np.isfinite(coloured) != np.isfinite(faded)).all()
    totals = find_block("/importance", "by-track", view).data.groupby("Fit")["Share of importance"].agg(["sum", "size"])
    assert totals.loc["Shuffled control"].tolist() == pytest.approx([1, 6])

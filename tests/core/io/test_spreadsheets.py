import io

import numpy as np
import openpyxl
import pandas as pd

from loopscope.core.io.spreadsheets import excel


def sheet_of(table):
    return openpyxl.load_workbook(io.BytesIO(excel(table)))["LoopScope"]


def test_names_stay_text_in_excel():
    names = ["=1+1", "#N/A", "+A1", "@SUM(A1)", "007", "SEPT2"]
    cells = sheet_of(pd.DataFrame({"=header": names}))["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in ["=header", *names]]


def test_numbers_stay_numbers_and_absent_values_are_empty():
    table = pd.DataFrame(
        {
            "score": [0.5, np.nan, -np.inf],
            "count": pd.array([3, None, 4], "Int64"),
            "called": [True, False, True],
            "name": pd.Categorical(["a\x01b", None, "c"]),
        }
    )
    assert list(sheet_of(table).values)[1:] == [
        (0.5, 3, True, "a_x0001_b"),
        (None, None, False, None),
        (None, 4, True, "c"),
    ]

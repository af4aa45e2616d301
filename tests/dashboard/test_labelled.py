"""Blocks as they are shown and exported."""

import io
import json

import openpyxl
import pandas as pd
import pytest
from planted import cli, edit

from loopscope.core import api
from loopscope.core.io import spreadsheets
from loopscope.core.io.latex import latex
from loopscope.dashboard.pages import find_block
from loopscope.dashboard.view import View

HOSTILE = '=cmd|<b>x</b>&%{y}_"'


def test_names_stay_text(opened, planted):
    edit(planted, "\nREST =", f"\n{json.dumps(HOSTILE)} =")
    api.build(planted, api.Plan(subsets=["all"], algorithms=["xgboost"]))
    session, client = opened(planted)
    chart = find_block("/importance", "by-track", View(session, {}))
    assert chart.figure["layout"]["yaxis"]["ticktext"][0] == '=cmd|&lt;b&gt;x&lt;/b&gt;&amp;%&#123;y}_"'
    assert pd.read_csv(io.BytesIO(client.get("/download/importance/by-track.csv").data))["Track"][0] == f"'{HOSTILE}"
    cell = openpyxl.load_workbook(io.BytesIO(client.get("/download/importance/by-track.xlsx").data)).active["A2"]
    assert (cell.value, cell.data_type) == (HOSTILE, "s")
    assert rb"\textbackslash{}input\{x\} \& 5\%" in latex(pd.DataFrame({"a": [r"\input{x} & 5%"]}), "")
    assert cli("export", planted, "-o", planted / "out", "--no-images").returncode == 0
    assert "<b>x</b>" not in (planted / "out/report.html").read_text()


def test_a_table_too_long_for_excel_is_refused_and_not_cut():
    with pytest.raises(api.InputError, match="Download it as CSV"):
        spreadsheets.excel(pd.DataFrame({"a": range(2**20)}))

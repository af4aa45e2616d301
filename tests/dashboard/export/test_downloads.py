"""The routes behind the Export menus."""

import io
import json
import re

import pandas as pd
import pytest
from serving import for_export

from loopscope.dashboard.labelled import table_file


@pytest.fixture
def client(opened, simulated):
    return opened(simulated.path, read_only=True)[1]


def test_a_download_names_its_sample_model_and_settings_even_where_they_are_defaults(client):
    answer = client.get("/download/predictions/calls.csv?cell=SimB")
    first = pd.read_csv(io.BytesIO(answer.data)).iloc[0]
    assert (first["Cell line"], first["Model"], first["Precision asked"]) == ("SimB", "Genome-wide model of SimB", 0.5)
    assert all(word in answer.headers["X-File-Name"] for word in ("SimB", "Genome-wide", "0.5"))


def test_a_table_of_each_sample_and_algorithm_claims_no_other(client):
    table = pd.read_csv(io.BytesIO(client.get("/download/models/metrics-2.csv?cell=SimA").data))
    assert set(table["Cell line"]) == {"SimB"} and "Model" not in table


def test_every_column_has_a_plain_name(opened, simulated):
    session, _ = opened(simulated.path, read_only=True)
    headers = [table_file(block, simulated, "tsv").partition(b"\n")[0] for block in for_export(session)]
    assert len(headers) > 40
    assert [header for header in headers if not re.fullmatch(rb"[\w .\t-]+", header)] == []


def test_rows_follow_the_grid(client):
    everything = pd.read_csv(io.BytesIO(client.get("/download/predictions/calls.csv").data))
    rule = {"filterType": "number", "type": "lessThanOrEqual", "filter": 150_000}
    grid = {"filterModel": {"Length (bp)": rule}, "sortModel": [{"colId": "Right anchor", "sort": "desc"}]}
    answer = client.get("/download/predictions/calls.xlsx", query_string={"grid": json.dumps(grid)})
    rows = pd.read_excel(io.BytesIO(answer.data))
    wanted = everything["Right anchor"][everything["Length bp"] <= 150_000]
    assert 0 < len(rows) < len(everything) and rows["Right anchor"].tolist() == sorted(wanted, reverse=True)
    assert set(rows["Filter"]) == {"Length (bp) at most 150000"}


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ('/download/predictions/calls.csv?grid={"sortModel":[{"colId":"x","sort":"asc"}]}', "does not fit"),
        ("/download/models/metrics-1.bedpe", "that format"),
        ("/figure/models/absent.one", "no longer on the page"),
    ],
)
def test_a_refusal_says_why(client, address, words):
    answer = client.get(address)
    assert answer.status_code in (400, 404) and answer.mimetype == "text/plain" and words in answer.text

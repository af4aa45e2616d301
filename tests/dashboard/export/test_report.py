"""The files of `loopscope export`."""

import re

import pytest
from building import QUICK
from planted import cli, edit

from loopscope.core import api
from loopscope.core.engine.progress import quiet
from loopscope.dashboard.export.report import export_study


def test_export_writes_tables_and_an_offline_report(simulated, tmp_path):
    done = cli("export", simulated.path, "-o", tmp_path, "--no-images")
    assert done.returncode == 0, done.stderr
    report = (tmp_path / "report.html").read_text().partition("<body>")[2]
    assert "Up to 500 loops" in report and "n_estimators 20" in report
    assert not re.search(r"(src|href)=", report)
    files = [path for path in tmp_path.rglob("*") if path.suffix in (".csv", ".tsv", ".tex")]
    assert len(files) > 60
    assert all("SIMULATED DATA" in path.read_text() for path in files)


def test_an_export_replaces_no_input(planted):
    (planted / "tables").mkdir()
    loops = (planted / "A.bedpe").rename(planted / "tables/metrics.csv")
    edit(planted, "A.bedpe", "tables/metrics.csv")
    before = loops.read_bytes()
    api.build(planted, QUICK)
    with pytest.raises(api.InputError, match="one of the inputs"):
        export_study(planted, planted, "strict", False, quiet)
    assert loops.read_bytes() == before

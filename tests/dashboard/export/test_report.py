"""The files of `loopscope export`."""

import re

from planted import cli


def test_export_writes_tables_and_an_offline_report(simulated, tmp_path):
    done = cli("export", simulated.path, "-o", tmp_path, "--no-images")
    assert done.returncode == 0, done.stderr
    report = (tmp_path / "report.html").read_text().partition("<body>")[2]
    assert "Up to 500 loops" in report and "n_estimators 20" in report
    assert not re.search(r"(src|href)=", report)
    files = [path for path in tmp_path.rglob("*") if path.suffix in (".csv", ".tsv", ".tex")]
    assert len(files) > 60
    assert all("SIMULATED DATA" in path.read_text() for path in files)

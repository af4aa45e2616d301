"""What the last check found: errors and warnings first, then what passed, and then the details."""

from collections.abc import Iterator, Sequence

import pandas as pd
from dash import html

from ....core.analyses.check.findings import Finding, what_was_checked
from ....core.study.sources import is_remote
from ...blocks import Block, Button, Controls, Table, Text
from ...view import JOBS, STUDY, View


def _warnings(findings: Sequence[Finding]) -> Iterator[Block]:
    yield from (Text(f"{finding.role}: {finding.error}", "warning") for finding in findings if finding.error)
    for finding in (finding for finding in findings if finding.warning):
        yield Text(f"{finding.role}: {finding.warning}", "warning")
        if finding.suggested_sites:
            label = f"Use {finding.suggested_sites} as the sites of {finding.role}"
            yield Controls([Button(label, action=["use-sites", finding.role, finding.suggested_sites])])


def _tables(findings: Sequence[Finding]) -> Iterator[Table]:
    for number, finding in enumerate(findings):
        if finding.site_table is not None:
            caption = "A loop is used only if both its anchors lie on a site."
            yield Table(f"sites-{number}", f"{finding.role}: each peak track as the sites", finding.site_table, caption)
    rows = [
        (found.role, found.source, read.layout, read.kept, read.losses, " ".join(read.notes))
        for found in findings
        if (read := found.report)
    ]
    if rows:
        columns = ["Used as", "File", "Found", "Kept", "Dropped", "Notes"]
        yield Table("check", "What was read", pd.DataFrame(rows, columns=columns))


def report(view: View) -> Iterator[Block]:
    """What the last check found."""
    session = view.session
    view.text(JOBS)
    view.text(STUDY)
    if session.read_only or not session.has_study():
        return
    findings = session.findings
    if findings:
        yield Text("The check of the saved study", "heading")
    yield from _warnings(findings)
    passed = what_was_checked(findings)
    if passed:
        yield Text(" ".join(passed), "finding")
    study = session.study
    if any(is_remote(source) and not study.locate(source).is_file() for source in study.sources):
        remedy = "" if any(job.active for job in session.jobs) else ' Press "Save and check" to download them.'
        yield Text(f"The study can be built once its files are downloaded.{remedy}")
    elif not any(finding.error for finding in findings):
        yield Controls([html.Button("Build and explore", id="study-build", className="primary" if findings else "")])
    yield from _tables(findings)

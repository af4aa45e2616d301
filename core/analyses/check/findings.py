"""Reads every input of a study, and reports what was kept, dropped and wrong."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...errors import InputError
from ...io.report import Report
from ...pairs.candidates import Candidates
from ...pairs.loops import Loops
from ...pairs.sample import Sample
from ...pairs.sites import OWN_ANCHORS, OWN_ANCHORS_TITLE, has_peak_sites
from ...study.inputs.kind import Reading
from ...study.inputs.registry import readings
from ...study.study import Study


@dataclass(frozen=True)
class Finding:
    """What became of one file or step: a report, or an error."""

    role: str
    source: str  # as the study file names it; empty for a step that joins files
    report: Report | None = None
    error: str | None = None

    def __str__(self) -> str:
        return f"{self.role}: {f'ERROR {self.error}' if self.error else self.report}"


def _read(study: Study, reading: Reading) -> Finding:
    try:
        study.existing(reading.source)
        report = study.run(reading.task).report
    except InputError as error:
        return Finding(reading.role, reading.source, error=str(error))
    return Finding(reading.role, reading.source, replace(report, file=reading.source))


def _pair_reports(study: Study, cell: str) -> Iterator[Report]:
    has_loops = cell in study.mapped_cells
    if has_loops:
        yield study.run(Loops(cell)).report
    candidates = study.run(Candidates(cell))
    report = candidates.report or Report("", "candidate pairs", len(candidates.pairs))
    yield report
    if not has_peak_sites(study, cell):
        note = f"{cell} {OWN_ANCHORS}: prediction, transfer and the site-based assembly check are off."
        yield Report("sites", OWN_ANCHORS_TITLE, report.kept, notes=[note])
    if has_loops:
        yield study.run(Sample(cell)).report


def check_study(study: Study) -> Iterator[Finding]:
    """One bad file does not hide the next. The steps that join files are tried once all files are read."""
    findings = [_read(study, reading) for reading in readings(study.spec)]
    yield from findings
    if any(finding.error for finding in findings):
        return
    for cell in study.cells:
        try:
            yield from (Finding(cell, "", report) for report in _pair_reports(study, cell))
        except InputError as error:
            yield Finding(cell, "", error=str(error))

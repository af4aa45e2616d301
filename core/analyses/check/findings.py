"""Reads every input of a study, and reports what was kept, dropped and wrong."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...engine.task import Task
from ...errors import InputError
from ...io.contacts import check_contacts
from ...io.report import Report
from ...pairs.candidates import Candidates
from ...pairs.loops import Loops, ReadLoops
from ...pairs.sample import Sample
from ...pairs.sites import OWN_ANCHORS, has_peak_sites
from ...study.annotations import KINDS, annotation
from ...study.study import Study
from ...tracks.opening import ReadTrackFile
from ..expression.inputs import ReadExpression


@dataclass(frozen=True)
class Finding:
    role: str
    source: str  # as the study file names it; empty for a step that joins files
    report: Report | None = None
    error: str | None = None

    def __str__(self) -> str:
        return f"{self.role}: {f'ERROR {self.error}' if self.error else self.report}"


def readings(study: Study) -> Iterator[tuple[str, str, Task]]:
    """(role, source, task) for each input file."""
    for kind in KINDS:
        if task := annotation(study, kind):
            yield kind, task.source, task
    if study.spec.expression and study.spec.genes:
        yield "expression", study.spec.expression.file, ReadExpression()
    for cell, line in study.spec.cell_lines.items():
        named = [("loops", each) for each in line.loops] + [
            (f"{n} loops", f) for n, f in line.independent_loops.items()
        ]
        yield from ((f"{cell} {role}", options.file, ReadLoops(options)) for role, options in named)
        if line.sites and line.sites not in line.tracks:
            yield f"{cell} sites", line.sites, ReadTrackFile(line.sites)
        for track in study.tracks(cell):
            for file in study.track(cell, track).files:
                yield f"{cell} {track} ({study.group(track)})", file.source, file


def _finding(study: Study, role: str, source: str, task: Task) -> Finding:
    try:
        result = study.run(task)
    except InputError as error:
        return Finding(role, source, error=str(error))
    stored = (
        result["report"]
        if "report" in result
        else {"file": "", "layout": "candidate pairs", "kept": len(result["pairs"])}
    )
    return Finding(role, source, Report(**stored | ({"file": source} if source else {})))


def check_study(study: Study) -> Iterator[Finding]:
    """One bad file does not hide the next."""
    failed = False
    for reading in readings(study):
        yield (finding := _finding(study, *reading))
        failed |= bool(finding.error)
    for cell, line in study.spec.cell_lines.items():
        if line.contacts:
            try:
                yield Finding(
                    f"{cell} contacts",
                    line.contacts,
                    check_contacts(study.existing(line.contacts), study.assembly),
                )
            except InputError as error:
                yield Finding(f"{cell} contacts", line.contacts, error=str(error))
        steps: list[Task] = [Loops(cell), Candidates(cell), Sample(cell)] if line.loops else [Candidates(cell)]
        for step in () if failed else steps:
            yield (finding := _finding(study, cell, "", step))
            if finding.error:
                break
            if isinstance(step, Candidates) and not has_peak_sites(study, cell):
                note = f"{cell} {OWN_ANCHORS}: prediction, transfer and the site-based assembly check are off."
                yield Finding(
                    cell,
                    "",
                    Report(
                        "sites",
                        "re-pairing known anchors",
                        finding.report.kept if finding.report else 0,
                        notes=[note],
                    ),
                )

"""Makes or edits the study, without a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

import dash_ag_grid
import pandas as pd
from dash import Dash, Input, Output, State, dcc, html

from ...core import api
from ...core.errors import InputError
from ...core.io.chrom_sizes import NAMED
from ...core.io.files import write_text
from ...core.io.text import read_text
from ...core.study.drafting import ROLES, SIZES, UNUSED, Entry, entries_of, study_text
from ...core.study.groups import GROUPS, guess_group
from ...core.study.guessing import guess_assembly, guess_entries, list_files
from ...core.study.sources import is_remote, locate
from ..blocks import Block, Button, Controls, Interactive, Table, Text
from ..components.controls import attributes
from ..jobs import Job, Lane
from ..session import Session
from ..view import JOBS, STUDY, Page, View

_OWN_SIZES = "from a chromosome sizes file"
_COLUMNS: list[dict[str, Any]] = [
    {"field": "file", "headerName": "File", "editable": False, "flex": 3},
    {
        "field": "role",
        "headerName": "Use as",
        "cellEditor": "agSelectCellEditor",
        "cellEditorParams": {"values": ROLES},
    },
    {"field": "cell_line", "headerName": "Cell line"},
    {"field": "track", "headerName": "Track name"},
    {
        "field": "group",
        "headerName": "Track group",
        "cellEditor": "agSelectCellEditor",
        "cellEditorParams": {"values": ("", *GROUPS)},
    },
]


def _entries(session: Session) -> list[Entry]:
    """The study's files, then the folder's other files."""
    folder = session.path.parent
    files = [
        file
        for file in list_files(folder)
        if file != session.path.name and (folder / file).resolve().is_relative_to(session.root)
    ]
    if not session.has_study():
        return guess_entries(files)
    used = set(session.study.sources)
    return entries_of(session.study.spec) + [
        replace(entry, role=UNUSED) for entry in guess_entries(f for f in files if f not in used)
    ]


def form(view: View) -> Iterator[Block]:
    """The study's files, as a table to edit."""
    session = view.session
    view.text(STUDY)
    spec = session.study.spec if session.has_study() or session.path.exists() else None
    if session.read_only:
        yield Text("This dashboard is read-only, so its study cannot be changed here.", "lead")
        return
    entries = _entries(session)
    if spec:
        yield Text(
            f"The study uses {len(session.study.sources)} files. Change what you need, then save and check.", "lead"
        )
    else:
        yield Text("Start a study: upload your loop calls and tracks, or use the files already in this folder.", "lead")
    named = NAMED.get(spec.assembly.lower(), _OWN_SIZES) if spec else guess_assembly(entry.file for entry in entries)
    assemblies = [*dict.fromkeys(NAMED.values()), _OWN_SIZES]
    yield Controls(
        [
            html.Button("Upload files", **attributes(data_upload="study")),
            html.Label(
                [
                    html.Span("Study name"),
                    html.Div(
                        dcc.Input(spec.name if spec else "My study", id="study-name", type="text"), className="field"
                    ),
                ],
                className="control",
            ),
            html.Div(
                [
                    html.Span("Assembly"),
                    dcc.RadioItems(assemblies, named, id="study-assembly", inline=True, className="field"),
                ],
                className="control",
            ),
            html.Button("Save and check", id="study-save", className="primary"),
            html.Span(id="upload-status", role="status"),
        ]
    )
    yield Interactive(html.P(id="study-problem", className="warning", role="alert"))
    yield Interactive(
        dash_ag_grid.AgGrid(
            id="study-files",
            rowData=[asdict(entry) for entry in entries],
            columnDefs=_COLUMNS,
            className="grid",
            style={"height": "340px"},
            defaultColDef={"editable": True, "flex": 1, "sortable": False, "cellDataType": False},
            dashGridOptions={
                "singleClickEdit": True,
                "stopEditingWhenCellsLoseFocus": True,
                "rowHeight": 30,
                "headerHeight": 34,
                "localeText": {"noRowsToShow": "No files yet"},
            },
        )
    )
    yield Text(
        "Click a cell to change it. Each cell line needs tracks, and loops unless it is only to be predicted. Its "
        "anchor sites are the peaks of its RAD21 track, or a file used as sites. Files with one track name are "
        "replicates. Your files are never changed."
    )


def report(view: View) -> Iterator[Block]:
    """What the last check found."""
    session = view.session
    view.text(JOBS)
    if session.read_only or not session.has_study():
        return
    errors = [finding for finding in session.findings if finding.error]
    yield from (Text(f"{finding.role}: {finding.error}", "warning") for finding in errors)
    if session.findings and not errors:
        yield Text("Every file was read, and the loops fit the sites.", "finding")
    if not errors:
        yield Controls([Button("Build and explore", action=["build-everything"], primary=bool(session.findings))])
    rows = [
        (
            found.role,
            found.source,
            found.report.layout,
            found.report.kept,
            found.report.losses,
            " ".join(found.report.notes),
        )
        for found in session.findings
        if found.report
    ]
    if rows:
        yield Table(
            "check",
            "What was read",
            pd.DataFrame(rows, columns=["Used as", "File", "Found", "Kept", "Dropped", "Notes"]),
        )


def save_study(session: Session, rows: Sequence[dict[str, Any]], assembly: str | None, name: str | None) -> None:
    """Writes the study file and queues its check. A file new to the study must lie in the served folder."""
    lanes = session.lanes
    entries = [Entry(*(str(row.get(column["field"]) or "").strip() for column in _COLUMNS)) for row in rows]
    entries = [
        replace(entry, group=entry.group or guess_group(entry.track)) for entry in entries if entry.role != UNUSED
    ]
    known = set(session.study.sources) if session.has_study() else set()
    for entry in (entry for entry in entries if entry.file not in known):
        if is_remote(entry.file) or not session.inside(locate(entry.file, session.path.parent)).is_file():
            raise InputError(f"{entry.file} is not a file in the served folder.")
    if assembly not in NAMED:
        if not any(entry.role == SIZES for entry in entries):
            raise InputError("Choose the assembly, or use one file as the chromosome sizes.")
    else:
        entries = [entry for entry in entries if entry.role != SIZES]
    existing = read_text(session.path) if session.path.exists() else ""
    write_text(session.path, study_text(entries, assembly or "", (name or "").strip(), existing))
    lanes.background.cancel_all()
    session.findings = []

    def check(job: Job, lane: Lane) -> None:
        session.findings = lane.call(job, api.check, session.path)

    lanes.asked.add(Job("Checking the files", check))


def register(app: Dash, session: Session) -> None:
    """Adds the callbacks of the form."""

    @app.callback(
        Output("study-files", "rowData"),
        Input("uploaded", "data"),
        State("study-files", "rowData"),
        prevent_initial_call=True,
    )
    def add(files: list[str] | None, rows: list[dict[str, Any]]) -> Any:
        listed = {row["file"] for row in rows}
        guessed = guess_entries(files or [], (row["cell_line"] for row in rows))
        return rows + [asdict(entry) for entry in guessed if entry.file not in listed]

    @app.callback(
        Output("study-problem", "children"),
        Input("study-save", "n_clicks"),
        State("study-files", "rowData"),
        State("study-assembly", "value"),
        State("study-name", "value"),
        prevent_initial_call=True,
    )
    def save(clicks: int | None, rows: list[dict[str, Any]], assembly: str | None, name: str | None) -> str:
        try:
            if clicks:
                save_study(session, rows, assembly, name)
        except InputError as error:
            return str(error)
        return ""


PAGE = Page("/data", "Data", [form, report], needs_loops=False)

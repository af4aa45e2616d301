"""The study's files as a table to edit, and the questions that they raise."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import dash_ag_grid
from dash import dcc, html

from ....core.io.chrom_sizes import NAMED
from ....core.study.entries import CHAIN, LIFTABLE, ROLES, UNUSED, Clash, Entry, clashes
from ....core.study.file_names import named_assembly
from ....core.study.groups import GROUPS, guess_group
from ....core.study.inputs.read_pairs import READ_PAIRS
from ...blocks import Block, Controls, Interactive, Text
from ...components.controls import attributes
from ...edits import Form
from ...session import Session
from ...view import STUDY, View
from ...wording import counted
from .saving import current_form, saved_form, saved_text
from .ucsc_button import button_label

OWN_SIZES = "from a chromosome sizes file"
_MAX_QUESTIONS = 20  # shown at a time
_WHY_A_GENOME = (
    "The sequence gives each site's CTCF motif and each variant's effect on it. It is downloaded once for all your "
    "studies."
)
_ANSWERS = {
    "replace": ("Replace", "Use the new file instead."),
    "replicates": ("Add as a replicate", "Tracks are averaged, reads and pairs pooled. Loops in every file stay."),
    "strands": ("Add as the other strand", "The two signals are added."),
    "remove": ("Remove", "Leave the new file out. It stays in the folder."),
}


def _column(field: str, title: str, **options: Any) -> dict[str, Any]:
    return {"field": field, "headerName": title, "cellClassRules": {"lacking": "studyCellLacks(params)"}} | options


def _menu(values: Any) -> dict[str, Any]:
    return {"cellEditor": "agSelectCellEditor", "cellEditorParams": values}


# The functions are those of assets/study_files.js.
_SHOWN = {"valueFormatter": {"function": "studyCellText(params)"}}
_FOR_TRACKS = {"editable": {"function": "params.data.role == 'track'"}}
_COLUMNS = [
    _column("file", "File", editable=False, flex=3, wrapText=True, autoHeight=True, cellClass="file-name"),
    _column("role", "Use as", **_menu({"values": ROLES})),
    _column("cell_line", "Cell line"),
    _column("track", "Track name", **_FOR_TRACKS, **_SHOWN),
    _column("group", "Track group", flex=1.3, **_FOR_TRACKS, **_SHOWN, **_menu({"values": ("", *GROUPS)})),
    _column(
        "liftover",
        "Lift over with",
        flex=1.3,
        editable={"function": "studyFileLifts(params)"},
        **_SHOWN,
        **_menu({"function": f"studyFilesUsedAs(params, '{CHAIN}')"}),
    ),
    # Rows of long names grow after they are drawn, so the top is the one place that a scroll is sure to show.
    {"field": "fresh", "hide": True, "sortable": True, "sort": "desc"},
]


def rows_of(session: Session, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    """The table's rows. Those just uploaded are marked, and shown first."""
    return [asdict(entry) | {"fresh": entry.file in session.edits.uploaded} for entry in entries]


def form_of(rows: Sequence[dict[str, Any]], assembly: str | None, name: str | None) -> Form:
    """The form from what the browser sends."""
    entries = [Entry(*(str(row.get(field.name) or "").strip() for field in fields(Entry))) for row in rows]
    entries = [entry if entry.role in ROLES else replace(entry, role=UNUSED) for entry in entries]
    return Form(tuple(entries), "" if assembly == OWN_SIZES else NAMED.get(str(assembly).lower()), (name or "").strip())


def shown_assembly(assembly: str | None) -> str | None:
    """The choice to mark."""
    return OWN_SIZES if assembly == "" else assembly


def open_clashes(session: Session, form: Form) -> list[Clash]:
    """The places that several files claim."""
    return clashes(form.entries, saved_form(session).entries)


def hints(session: Session, form: Form) -> dict[str, Any]:
    """For the table: the group that each track's name tells, and the cells that wait for the user."""
    lacking = [[clash.newcomer.file, "file"] for clash in open_clashes(session, form)]
    for entry in (entry for entry in form.entries if entry.lacks):
        needed = ("cell_line", "track") if entry.role == "track" else ("cell_line",)
        lacking += [[entry.file, field] for field in needed if not getattr(entry, field)]
    return {"groups": {entry.track: guess_group(entry.track) for entry in form.entries}, "lacking": lacking}


def _question(clash: Clash, folder: Path) -> html.Div:
    buttons = []
    for answer in clash.answers(folder):
        label, meaning = _ANSWERS[answer]
        identity = {"answer": answer, "file": clash.newcomer.file.encode().hex(), "role": clash.newcomer.role}
        buttons.append(html.Button(label, id=identity, title=meaning))
    return html.Div([html.Span(str(clash)), *buttons], className="question")


def _remarks(form: Form) -> Iterator[str]:
    for entry in (entry for entry in form.entries if entry.role != UNUSED):
        other = named_assembly(entry.file)
        if entry.lacks:
            yield f'{entry.file} needs {entry.lacks}. Fill that in, or set it to "{UNUSED}".'
        elif entry.role == CHAIN:
            if not any(each.liftover == entry.file and each.role in LIFTABLE for each in form.entries):
                yield f'{entry.file} lifts nothing yet. Choose it under "Lift over with" for loops or read pairs.'
        elif form.assembly and other not in (None, form.assembly) and not entry.liftover:
            remedy = " Upload a chain file to lift it over." if entry.role in LIFTABLE else ""
            yield f"{entry.file} is named as {other}, but the study is on {form.assembly}.{remedy}"
        elif entry.role == READ_PAIRS and ("loops", *entry.place[1:]) in {each.place for each in form.entries}:
            yield f"{entry.cell_line} has a loop file, so no loops are called from {entry.file}. It is only shown."


def questions(session: Session, form: Form) -> list[Any]:
    """What the user has yet to decide or fill in."""
    asked = [_question(clash, session.path.parent) for clash in open_clashes(session, form)]
    asked += [html.Div(remark, className="question") for remark in _remarks(form)]
    if len(asked) > _MAX_QUESTIONS:
        asked[_MAX_QUESTIONS:] = [html.Div(f"And {len(asked) - _MAX_QUESTIONS} more.", className="question")]
    return asked


def unsaved_note(session: Session) -> str:
    """Whether there are unsaved changes, and whether saving them would undo someone else's."""
    edits = session.edits
    if not edits.unsaved or not session.path.exists():
        return ""
    if edits.begun_on != saved_text(session):
        return f"Unsaved changes. {session.path.name} was edited meanwhile; saving replaces its files with these."
    return "Unsaved changes."


def _controls(form: Form) -> Controls:
    assemblies = [*dict.fromkeys(NAMED.values()), OWN_SIZES]
    name = html.Div(dcc.Input(form.name, id="study-name", type="text"), className="field")
    assembly = dcc.RadioItems(
        assemblies, shown_assembly(form.assembly), id="study-assembly", inline=True, className="field"
    )
    return Controls(
        [
            html.Label([html.Span("Study name"), name], className="control"),
            html.Div([html.Span("Assembly"), assembly], className="control"),
        ]
    )


def _grid(session: Session, form: Form) -> dash_ag_grid.AgGrid:
    return dash_ag_grid.AgGrid(
        id="study-files",
        rowData=rows_of(session, form.entries),
        columnDefs=_COLUMNS,
        className="grid",
        style={"height": "300px"},
        defaultColDef={"editable": True, "flex": 1, "sortable": False, "cellDataType": False},
        rowClassRules={"fresh": "params.data.fresh", "unused": f"params.data.role == '{UNUSED}'"},
        eventListeners={"rowDataUpdated": ["showFreshRows(params)"]},
        dashGridOptions={
            "singleClickEdit": True,
            "stopEditingWhenCellsLoseFocus": True,
            "suppressScrollOnNewData": True,
            "animateRows": False,
            "rowHeight": 30,
            "headerHeight": 34,
            "localeText": {"noRowsToShow": "No files yet"},
        },
    )


def files(view: View) -> Iterator[Block]:
    """The study's files, as a table to edit."""
    session = view.session
    view.text(STUDY)
    if session.read_only:
        yield Text("This dashboard is read-only, so its study cannot be changed here.", "lead")
        return
    form = current_form(session)
    if session.has_study():
        used = counted(len(session.study.sources), "file")
        yield Text(f"The study uses {used}. Change what you need, then save and check.", "lead")
    else:
        folder = session.path.parent
        yield Text(
            f"Start a study: upload your peaks and any loop calls or read pairs, or use the files already in {folder}.",
            "lead",
        )
    yield _controls(form)
    offer = button_label(session, form)
    status = [
        html.Button("Upload files", **attributes(data_upload="study")),
        html.Button(offer, id="study-ucsc", hidden=not offer, title=_WHY_A_GENOME),
        html.Span(id="upload-status", role="status"),
        html.Span(id="study-unsaved", role="status"),
        html.Button("Discard changes", id="study-discard"),
        html.Button("Save and check", id="study-save", className="primary"),
        dcc.Store(id="study-hints"),
    ]
    yield Interactive(html.Div([html.Div(status, id="study-status"), _grid(session, form)]))
    yield Interactive(html.P(id="study-problem", className="warning", role="alert"))
    yield Interactive(html.Div(id="study-questions"))
    yield Text(
        "Click a cell to change it. Each cell line needs tracks or read pairs. Its loops come from a loop file, "
        "or are called from its read pairs, or else are predicted. Its anchor sites are its RAD21 peaks, or else its "
        "CTCF peaks, or a file used as sites. A genome (FASTA or 2bit) gives each site its motif. Files are combined "
        "only where you say so, and are never changed."
    )

"""What the form's controls do."""

from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, no_update, set_props

from ....core.errors import InputError
from ...session import Session
from .files import form_of, hints, open_clashes, questions, rows_of, shown_assembly, unsaved_note
from .saving import current_form, guessed, keep, save_edits, save_study, suggested_assembly
from .ucsc_button import button_label, get_from_ucsc

Rows = list[dict[str, Any]]
_FIELDS = (("study-files", "rowData"), ("study-assembly", "value"), ("study-name", "value"))
_FORM = [State(*field) for field in _FIELDS]


def _register_editing(app: Dash, session: Session) -> None:
    @app.callback(
        Output("study-questions", "children"),
        Output("study-hints", "data"),
        Output("study-unsaved", "children"),
        *(Input(*field) for field in _FIELDS),
        Input("study-files", "cellValueChanged"),
    )
    def edited(rows: Rows, assembly: str | None, name: str | None, _: Any) -> tuple[Any, Any, str]:
        form = form_of(rows, assembly, name)
        keep(session, form)
        if session.edits.refused not in (None, form):
            session.edits.refused = None
            for message in ("study-problem", "problem"):
                set_props(message, {"children": ""})
        offer = button_label(session, form)
        set_props("study-ucsc", {"children": offer, "hidden": not offer})
        return questions(session, form), hints(session, form), unsaved_note(session)

    app.clientside_callback("function (hints) { window.loopscope.showHints(hints); }", Input("study-hints", "data"))

    @app.callback(Input("uploaded", "data"), *_FORM, prevent_initial_call=True)
    def add(files: list[str] | None, rows: Rows, assembly: str | None, name: str | None) -> None:
        entries = form_of(rows, assembly, name).entries
        fresh = guessed(session, files or [], entries)
        session.edits.uploaded = tuple(entry.file for entry in fresh)
        set_props("study-files", {"rowData": rows_of(session, [*entries, *fresh])})
        if assembly is None:
            set_props("study-assembly", {"value": shown_assembly(suggested_assembly(fresh))})

    @app.callback(Input({"answer": ALL, "file": ALL, "role": ALL}, "n_clicks"), *_FORM, prevent_initial_call=True)
    def answer(clicks: list[int | None], rows: Rows, assembly: str | None, name: str | None) -> None:
        if not any(clicks):
            return
        form, button = form_of(rows, assembly, name), ctx.triggered_id
        for clash in open_clashes(session, form):
            is_asked = (clash.newcomer.file.encode().hex(), clash.newcomer.role) == (button["file"], button["role"])
            if is_asked and button["answer"] in clash.answers(session.path.parent):
                settled = clash.settled(form.entries, button["answer"])
                set_props("study-files", {"rowData": rows_of(session, settled)})
                return

    @app.callback(Input("study-discard", "n_clicks"), prevent_initial_call=True)
    def discard(clicks: int | None) -> None:
        if clicks:
            session.edits.unsaved, session.edits.uploaded = None, ()
            form = current_form(session)
            set_props("study-files", {"rowData": rows_of(session, form.entries)})
            set_props("study-assembly", {"value": shown_assembly(form.assembly)})
            set_props("study-name", {"value": form.name})


def register(app: Dash, session: Session) -> None:
    """Adds the callbacks of the form."""
    _register_editing(app, session)

    @app.callback(
        Output("study-problem", "children"), Input("study-save", "n_clicks"), *_FORM, prevent_initial_call=True
    )
    def save(clicks: int | None, rows: Rows, assembly: str | None, name: str | None) -> Any:
        if not clicks:
            return no_update
        try:
            save_study(session, form_of(rows, assembly, name))
        except InputError as error:
            return str(error)
        return ""

    @app.callback(Input("study-ucsc", "n_clicks"), *_FORM, prevent_initial_call=True)
    def get_genome(clicks: int | None, rows: Rows, assembly: str | None, name: str | None) -> None:
        if clicks and not session.read_only:
            form = get_from_ucsc(session, form_of(rows, assembly, name))
            set_props("study-files", {"rowData": rows_of(session, form.entries)})

    @app.callback(Input("study-build", "n_clicks"), *_FORM, prevent_initial_call=True)
    def build(clicks: int | None, rows: Rows, assembly: str | None, name: str | None) -> None:
        if not clicks:
            return
        try:
            save_edits(session, form_of(rows, assembly, name))
        except InputError as error:
            set_props("problem", {"children": str(error)})
            return
        set_props("action", {"data": {"call": ["build-everything"], "at": clicks}})

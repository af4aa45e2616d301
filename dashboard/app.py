"""The app factory. The URL holds the view, and one callback draws the sections that it has changed."""

import logging
from pathlib import Path
from typing import Any

from dash import Dash, Input, Output, State, html, no_update, set_props
from plotly.io.json import to_json_plotly
from werkzeug import Response

from ..core.errors import InputError
from ..core.genome.locus import suggest_genes
from ..core.io.memory import is_out_of_memory, out_of_memory
from ..core.study.inputs.annotations import GENES
from . import rows, shell, uploads
from .actions import perform
from .components.panels import draw_section
from .export import downloads
from .pages import CALLBACKS, PAGES, page_at
from .pages.study_data import annotated
from .security import guard
from .session import Session
from .view import PAGE, View, blocks_of

SLOTS = max(len(page.sections) for page in PAGES)
_FRAME_SLOT = -1  # the frame is drawn like a section, ahead of the first


def _parameters(session: Session, location: dict[str, Any]) -> dict[str, str]:
    given = {str(name): str(value) for name, value in location["query"].items()}
    return given | session.state() | {PAGE: page_at(location["path"], session).path}


def _register(app: Dash, session: Session) -> None:
    @app.callback(
        [Output("frame", "children"), *(Output(f"section-{slot}", "children") for slot in range(SLOTS))],
        Output("drawn", "data"),
        Input("location", "data"),
        Input("server-state", "data"),
        State("drawn", "data"),
    )
    def draw(location: dict[str, Any] | None, _: Any, drawn: list[dict[str, Any]] | None) -> list[Any]:
        if not location:
            return [no_update] * (SLOTS + 2)
        parameters = _parameters(session, location)
        page = page_at(parameters[PAGE], session)
        children: list[Any] = []
        reads = []
        warned: set[str] = set()
        if page.path != location["path"]:  # or the Data page would give way as soon as it has made a study
            set_props("acted", {"data": {"go": page.path, "instead": True}})
        for slot, last_read in enumerate(drawn or [{}] * (SLOTS + 1), _FRAME_SLOT):
            view = View(session, parameters)
            view.text(PAGE)
            if last_read and all(parameters.get(name) == value for name, value in last_read.items()):
                children.append(no_update)
                view.read = last_read
                warned |= view.warnings
            elif slot == _FRAME_SLOT:
                children.append(shell.frame(view, page))
            elif slot < len(page.sections):
                children.append(draw_section(blocks_of(page.sections[slot], view), view, page, slot, warned))
            else:
                children.append([])
            reads.append(view.read)
        return [*children, reads]

    def status() -> Response:
        """What `assets/connection.js` polls. Dash would drop a callback's answer once the next poll had begun."""
        answer = to_json_plotly({"state": session.state(), "jobs": shell.jobs_panel(session)})
        return Response(answer, mimetype="application/json", headers={"Cache-Control": "no-store"})

    app.server.add_url_rule("/status", view_func=status)

    @app.callback(Output("found-genes", "children"), Input("gene-search", "value"), prevent_initial_call=True)
    def suggest(typed: str | None) -> list[html.Option]:
        genes = annotated(View(session, {}), GENES) if typed and session.has_study() else None
        return [] if genes is None else [html.Option(value=name) for name in suggest_genes(genes, typed or "")]

    @app.callback(
        Output("acted", "data"), Input("action", "data"), State("location", "data"), prevent_initial_call=True
    )
    def act(action: dict[str, Any], location: dict[str, Any]) -> dict[str, Any]:
        try:
            address, problem = perform(View(session, _parameters(session, location)), *action["call"]), ""
        except InputError as error:
            address, problem = None, str(error)
        except Exception as error:  # the button stays locked until it has an answer
            address, problem = None, _logged_fault(error)
        set_props("problem", {"children": problem})
        return {"go": address, "at": action["at"]}

    app.clientside_callback("function (acted) { window.loopscope.follow(acted); }", Input("acted", "data"))


def _logged_fault(error: Exception) -> str:
    """What to tell the user of an unforeseen error."""
    if is_out_of_memory(error):
        return out_of_memory("Drawing this page")
    logging.getLogger("loopscope").error("A page failed", exc_info=error)
    return "LoopScope hit a fault of its own; the server's log has the details. Go back, or reload."


def _report_fault(error: Exception) -> None:
    set_props("problem", {"children": _logged_fault(error)})


def create_app(session: Session, token: str | None = None, prefix: str = "") -> Dash:
    """The dashboard of a session. With a token, every request must carry it. Browsers see it under the prefix."""
    app = Dash(
        __name__,
        assets_folder=str(Path(__file__).parents[1] / "assets"),
        routes_pathname_prefix="/",
        requests_pathname_prefix=f"{prefix}/",
        title="LoopScope",
        update_title="",
        suppress_callback_exceptions=True,
        use_pages=False,
        on_error=_report_fault,
    )
    app.index_string = app.index_string.replace("<html>", f'<html lang="en" data-prefix="{prefix}">')
    app.layout = shell.layout(SLOTS)
    _register(app, session)
    for register in (rows.register, *CALLBACKS):
        register(app, session)
    guard(app.server, token, app.csp_hashes(), prefix)
    app.server.before_request(session.refresh)
    app.server.register_error_handler(InputError, lambda error: Response(str(error), 400, mimetype="text/plain"))
    uploads.register(app.server, session)
    downloads.register(app.server, session)
    return app

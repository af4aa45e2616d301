"""The routes behind the Export menus."""

import io
import json
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import quote

from flask import Flask, abort, jsonify, request, send_file
from werkzeug import Response

from ...core.errors import InputError
from ..blocks import Chart, Table
from ..labelled import TABLE_FORMATS, WIDTHS, exported_figure, file_stem, formats_of, table_file
from ..loop_files import LOOP_FORMATS
from ..pages import find_block
from ..rows import describe_filters, select_rows
from ..session import Session
from ..settings import FILTER, with_settings
from ..view import View
from .images import convert

_GONE = "This figure or table is no longer on the page. Reload the page and export it again."


def _not_found(message: str) -> Response:
    return Response(message, HTTPStatus.NOT_FOUND, mimetype="text/plain")


def _as_in_grid(table: Table, grid_state: str) -> Table:
    """With the rows that the grid's filters leave, in the grid's order."""
    try:
        state = json.loads(grid_state)
        rows, filters = select_rows(table.data, state), describe_filters(state)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError("The table's filter does not fit its columns. Reload the page and set it again.") from error
    return replace(table, data=rows, settings={**table.settings, FILTER: filters} if filters else table.settings)


def register(server: Flask, session: Session) -> None:
    """Adds the routes that give a block's numbers as a file, a figure's layout for print, and its printed size."""

    def requested(page: str, name: str) -> tuple[Chart | Table, View]:
        view = View(session, request.args)
        block = find_block(f"/{page}", name, view)
        if block is None:
            abort(_not_found(_GONE))
        return with_settings(block, view), view

    @server.get("/download/<name>.<suffix>")
    @server.get("/download/<page>/<name>.<suffix>")
    def table(name: str, suffix: str, page: str = "") -> Response:
        block, view = requested(page, name)
        if suffix not in TABLE_FORMATS or (suffix in LOOP_FORMATS and suffix not in formats_of(block)):
            return _not_found("This table does not come in that format.")
        if isinstance(block, Table) and "grid" in request.args:
            block = _as_in_grid(block, request.args["grid"])
        content, file_name = table_file(block, session.study, suffix), f"{file_stem(block, view)}.{suffix}"
        answer = send_file(io.BytesIO(content), as_attachment=True, download_name=file_name)
        answer.headers["X-File-Name"] = quote(file_name)
        return answer

    @server.get("/figure/<name>.<width>")
    @server.get("/figure/<page>/<name>.<width>")
    def figure(name: str, width: str, page: str = "") -> Response:
        block, view = requested(page, name)
        if not isinstance(block, Chart) or width not in WIDTHS:
            return _not_found("There is no such figure.")
        _, pixels = WIDTHS[width]
        return jsonify(figure=exported_figure(block, session.study, pixels), stem=file_stem(block, view))

    @server.post("/image/<width>.<form>")
    def image(width: str, form: str) -> Response:
        return Response(convert(request.get_data(), form, width), mimetype="application/octet-stream")

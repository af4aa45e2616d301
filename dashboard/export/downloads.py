"""The routes behind the Export menus."""

import io

from flask import Flask, abort, request, send_file
from werkzeug import Response

from ..labelled import TABLE_FORMATS, file_stem, table_file
from ..pages import find_block
from ..session import Session
from ..view import View
from .images import convert


def register(server: Flask, session: Session) -> None:
    """Adds the routes that give a block's numbers as a file, and a drawn figure its printed size."""

    @server.get("/download/<name>.<suffix>")
    @server.get("/download/<page>/<name>.<suffix>")
    def table(name: str, suffix: str, page: str = "") -> Response:
        view = View(session, request.args)
        block = find_block(f"/{page}", name, view)
        if block is None or suffix not in TABLE_FORMATS:
            abort(404)
        content = io.BytesIO(table_file(block, session.study, suffix))
        return send_file(content, as_attachment=True, download_name=f"{file_stem(block, view)}.{suffix}")

    @server.post("/image/<width>.<form>")
    def image(width: str, form: str) -> Response:
        return Response(convert(request.get_data(), form, width), mimetype="application/octet-stream")

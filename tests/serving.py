"""Works the dashboard from a test without a browser."""

import uuid

from loopscope.dashboard.blocks import Chart, Table
from loopscope.dashboard.pages import PAGES
from loopscope.dashboard.settings import with_settings
from loopscope.dashboard.view import View, blocks_of


def upload(client, name, content, size=None, offset=0, transfer=None):
    query = {"name": name, "size": len(content) if size is None else size, "offset": offset}
    return client.put(f"/upload/{transfer or uuid.uuid4()}", query_string=query, data=content)


def everything(session, **parameters):
    return [
        block for page in PAGES for section in page.sections for block in blocks_of(section, View(session, parameters))
    ]


def for_export(session, paths=None, **parameters):
    """The figures and tables of these pages, or of all, with their settings."""
    blocks = []
    for page in PAGES:
        for section in page.sections if paths is None or page.path in paths else ():
            view = View(session, parameters)
            blocks += [
                with_settings(each, view) for each in blocks_of(section, view) if isinstance(each, Chart | Table)
            ]
    return blocks

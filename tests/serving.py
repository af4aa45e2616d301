"""Works the dashboard from a test without a browser."""

import uuid

from loopscope.dashboard.pages import PAGES
from loopscope.dashboard.view import View, blocks_of


def upload(client, name, content, size=None, offset=0, transfer=None):
    query = {"name": name, "size": len(content) if size is None else size, "offset": offset}
    return client.put(f"/upload/{transfer or uuid.uuid4()}", query_string=query, data=content)


def everything(session, **parameters):
    return [
        block for page in PAGES for section in page.sections for block in blocks_of(section, View(session, parameters))
    ]

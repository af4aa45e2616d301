import threading
from http.server import ThreadingHTTPServer

import pytest
from portal import Portal

from loopscope.core.study import downloads


@pytest.fixture
def portal(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Portal) as server:
        server.requests, server.cuts, server.signed = [], [], None
        server.address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv(downloads.PORTAL_VARIABLE, server.address)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()

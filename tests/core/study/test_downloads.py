"""Retries, against a local server that answers from a script."""

import hashlib
import json
import logging
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from loopscope.core.errors import InputError
from loopscope.core.study import downloads

CONTENT = b"chr1\t100\t200\t5\n"
WHOLE = (200, CONTENT, {})


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.events.append(f"{self.command} {self.path}")
        status, body, headers = self.server.script.pop(0)
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    """`events` lists the requests and, in seconds, the client's waits, which take no time."""
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.events, server.address = [], f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv(downloads.PORTAL_VARIABLE, server.address)
        monkeypatch.setattr(time, "sleep", server.events.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def requests_to(server):
    return [event for event in server.events if isinstance(event, str)]


def fetch(server, folder, *script):
    server.script = list(script)
    downloads.fetch([downloads.Download(f"{server.address}/file", folder / "file", size=len(CONTENT))])
    return (folder / "file").read_bytes()


def test_the_look_up_the_size_and_the_file_are_each_retried_at_the_portals_pace(server, tmp_path):
    record = json.dumps({"href": "/x.bed", "md5sum": hashlib.md5(CONTENT).hexdigest()}).encode()
    server.script = [(503, b"", {}), (200, record, {}), (502, b"", {}), WHOLE, (429, b"", {}), WHOLE]
    (download,) = downloads.wanted(["ENCFF001AAA"], tmp_path, {})
    downloads.fetch([download])
    assert download.path.read_bytes() == CONTENT
    asked = ["GET /files/ENCFF001AAA/?format=json", "HEAD /x.bed", "GET /x.bed"]
    assert server.events[1::2] == [request for request in asked for _ in range(2)]
    assert min(server.events[::2]) > 0.1


@pytest.mark.parametrize(("asked", "waited"), [(7, 7), (86_400, 60)])
def test_retry_after_is_honoured_up_to_a_minute(server, tmp_path, asked, waited):
    assert fetch(server, tmp_path, (429, b"", {"Retry-After": asked}), WHOLE) == CONTENT
    assert server.events[-2] == waited


def test_an_expired_link_is_renewed_from_the_first_url(server, tmp_path):
    script = [(307, b"", {"Location": "/old"}), (403, b"", {}), (307, b"", {"Location": "/new"}), WHOLE]
    assert fetch(server, tmp_path, *script) == CONTENT
    assert requests_to(server) == ["GET /file", "GET /old", "GET /file", "GET /new"]


@pytest.mark.parametrize(("status", "tries"), [(503, 4), (404, 1), (403, 1)])
def test_only_passing_faults_are_retried_and_not_for_ever(server, tmp_path, status, tries):
    with pytest.raises(InputError, match=f"Cannot download.*{status}"):
        fetch(server, tmp_path, *[(status, b"", {})] * 20)
    assert len(requests_to(server)) == tries
    assert not (tmp_path / "file").exists()


def test_a_look_up_honours_retry_after(server, tmp_path):
    server.script = [(429, b"", {"Retry-After": 7}), (200, b'{"href": "/x.bed", "md5sum": "0"}', {})]
    assert len(downloads.wanted(["ENCFF001AAA"], tmp_path, {})) == 1
    assert server.events[-2] == 7


def test_a_replaced_accession_is_reported_with_its_successor(server, tmp_path):
    record = json.dumps({"accession": "ENCFF002BBB", "href": "/x.bed", "md5sum": "0"}).encode()
    server.script = [(301, b"", {"Location": "/files/ENCFF002BBB/"}), (200, record, {})]
    with pytest.raises(InputError, match="replaced ENCFF001AAA with ENCFF002BBB"):
        downloads.wanted(["ENCFF001AAA"], tmp_path, {})


def test_hosts_are_named_before_they_are_asked(server, tmp_path, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "loopscope")
    monkeypatch.setattr(caplog.handler, "emit", lambda record: server.events.append(record.getMessage()))
    server.script = [(200, b'{"href": "/x.bed", "md5sum": "0"}', {}), WHOLE, WHOLE]
    downloads.wanted(["ENCFF001AAA"], tmp_path, {})
    downloads.fetch([downloads.Download(f"{server.address}/file", tmp_path / "file")])
    host = server.address.removeprefix("http://")
    assert requests_to(server)[:4:2] == [f"Looking up accessions at {host}.", f"Fetching from {host}."]


def test_a_link_in_place_of_the_partial_file_is_not_followed(server, tmp_path):
    (outside := tmp_path / "outside").write_text("mine")
    (tmp_path / ".file.part").symlink_to(outside)
    assert fetch(server, tmp_path, WHOLE) == CONTENT
    assert outside.read_text() == "mine"


def test_a_linked_downloads_folder_is_read_but_not_written(server, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "ENCFF001AAA.bed").touch()
    (tmp_path / "downloads").symlink_to(outside)
    assert downloads.wanted(["ENCFF001AAA"], tmp_path, {}) == []
    with pytest.raises(InputError, match="symbolic link"):
        downloads.wanted([f"{server.address}/file"], tmp_path, {})

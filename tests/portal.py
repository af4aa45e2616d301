"""A local stand-in for the ENCODE portal."""

import hashlib
import json
import time
from http.server import BaseHTTPRequestHandler

CONTENT = b"chr1\t100\t200\t5\n" * 20_000


class Portal(BaseHTTPRequestHandler):
    """As the ENCODE portal: JSON records, and downloads that redirect to a signed link, here good for one use."""

    def do_GET(self):
        state = self.server
        state.requests.append((time.monotonic(), self.path, self.headers.get("Range")))
        if self.path == "/files/ENCFF001AAA/?format=json":
            href = "/files/ENCFF001AAA/@@download/ENCFF001AAA.bedGraph"
            record = {"href": href, "md5sum": hashlib.md5(CONTENT).hexdigest(), "file_size": len(CONTENT)}
            self.answer(200, json.dumps(record).encode())
        elif "@@download" in self.path:
            state.signed = f"/signed/{len(state.requests)}"
            self.answer(307, b"", Location=state.signed)
        elif self.path == state.signed:
            state.signed, first = None, int(self.headers.get("Range", "bytes=0-")[6:-1])
            ranged = {"Content-Range": f"bytes {first}-{len(CONTENT) - 1}/{len(CONTENT)}"} if first else {}
            self.answer(206 if first else 200, CONTENT[first:], state.cuts.pop(0) if state.cuts else None, **ranged)
        else:
            self.answer(404, b"")

    do_HEAD = do_GET

    def answer(self, status, body, cut=None, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:cut])

    def log_message(self, *arguments):
        pass

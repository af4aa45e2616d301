"""The served process."""

import re
import subprocess

import requests
from planted import COMMAND


def test_binding_beyond_loopback_makes_a_token(planted):
    command = [*COMMAND, "serve", planted, "--host", "0.0.0.0", "--port", "0", "--no-browser", "--read-only"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port, token = re.search(r":(\d+)/\?token=(\S{24,})", server.stderr.readline()).groups()
            answers = [requests.get(f"http://127.0.0.1:{port}/", {"token": each}, timeout=30) for each in ("", token)]
        finally:
            server.terminate()
    assert [answer.status_code for answer in answers] == [401, 200]

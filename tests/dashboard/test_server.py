"""The served process."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import requests
from planted import COMMAND

from loopscope.core.errors import InputError
from loopscope.dashboard.server import Options, run_server


def test_binding_beyond_loopback_makes_a_token(planted):
    command = [*COMMAND, "serve", planted, "--host", "0.0.0.0", "--port", "0", "--no-browser", "--read-only"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port, token = re.search(r":(\d+)/\?token=(\S{24,})", server.stderr.readline()).groups()
            answers = [requests.get(f"http://127.0.0.1:{port}/", {"token": each}, timeout=30) for each in ("", token)]
        finally:
            server.terminate()
    assert [answer.status_code for answer in answers] == [401, 200]


@pytest.mark.parametrize("token", ["", 'a+b; c=d&e#f%20 "größe" 鍵'])
def test_a_token_is_the_default_and_stays_out_of_the_browsers_command_line(planted, tmp_path, token):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$@" >&2\n')
    browser.chmod(0o700)
    variables = os.environ | {"BROWSER": str(browser), "LOOPSCOPE_TOKEN": token}
    command = [*COMMAND, "serve", planted, "--port", "0", "--read-only"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=variables) as server:
        try:
            link, address = re.search(r"((http://\S+/)\?token=\S+)", server.stderr.readline()).groups()
            opened = server.stderr.readline().strip()
            redirect = Path(opened.removeprefix("file://"))
            assert link in redirect.read_text() and "token" not in redirect.name
            assert redirect.parent.stat().st_mode & 0o077 == 0
            with requests.Session() as visitor:
                assert [visitor.get(each).status_code for each in (address, link, address)] == [401, 200, 200]
        finally:
            server.terminate()
    assert not redirect.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (Options(host="0.0.0.0", no_token=True), "needs a token"),
        (Options(token="a-token-of-some-length", no_token=True), "contradicts"),
        (Options(url_prefix="https://hub.example/user"), "a path alone"),
    ],
)
def test_unsafe_or_senseless_options_are_refused(planted, options, message):
    with pytest.raises(InputError, match=message):
        run_server(planted, options)

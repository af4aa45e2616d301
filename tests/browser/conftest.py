import re
import shutil
import subprocess
import time

import pytest
from driving import TIMEOUT_MS
from planted import COMMAND
from playwright.sync_api import expect, sync_playwright

LOCAL = ("http://127.0.0.1", "https://127.0.0.1", "blob:", "data:", "file:")

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """Fails the test on a console error, or on a request that leaves the machine."""
    # The certificate of the tests' own proxy is self-signed.
    context, problems = chromium.new_context(viewport={"width": 1280, "height": 720}, ignore_https_errors=True), []
    page = context.new_page()
    page.on("console", lambda message: problems.append(message.text) if message.type == "error" else None)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on(
        "request",
        lambda r: None if r.url.startswith(LOCAL) else problems.append(r.url),
    )
    yield page
    context.close()
    assert problems == []


class Server:
    def __init__(self, log, *arguments, token=False, port=0, command=COMMAND):
        """Without a token, any page opens at `address`. With one, `link` must be opened first."""
        self.log = log
        if not token:
            arguments = (*arguments, "--no-token")
        with log.open("w") as errors:
            self.process = subprocess.Popen(
                [*command, *map(str, arguments), "--port", str(port), "--no-browser"], stderr=errors
            )
        while not (found := re.search(r"(http://\S+)/(\?\S+)? ", log.read_text())):
            assert self.process.poll() is None, log.read_text()
            time.sleep(0.1)
        self.address, self.link = found[1], found[0].strip()

    def stop(self):
        self.process.terminate()
        self.process.wait(30)
        assert "Traceback" not in self.log.read_text(), self.log.read_text()


@pytest.fixture
def start(page, tmp_path_factory):
    servers = []

    def start_(*arguments, **options):
        servers.append(Server(tmp_path_factory.mktemp("log") / "server.log", *arguments, **options))
        return servers[-1]

    yield start_
    page.close()  # or it would complain that its server has gone
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def address(simulated, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    server = Server(folder / "server.log", "serve", shutil.copytree(simulated.folder, folder / "study"), "--no-build")
    yield server.address
    server.stop()

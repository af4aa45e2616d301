"""The dashboard under a URL prefix, behind nginx with TLS and the configuration of the docs."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from building import QUICK
from driving import download, press, until_drawn
from playwright.sync_api import expect

from loopscope.core import api

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
DOCS = Path(__file__).parents[2] / "docs/dashboard.md"

pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx and openssl")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def proxy(tmp_path):
    """Starts nginx with a `location` block, and gives its origin."""

    def start_(location):
        certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out cert.pem"
        subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {folders} server {{ "
            f"listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {location} }} }}"
        )
        nginx = running.enter_context(subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]))
        running.callback(nginx.terminate)
        while not is_listening(port):
            assert nginx.poll() is None
            time.sleep(0.05)
        return f"https://127.0.0.1:{port}"

    with ExitStack() as running:
        yield start_


@pytest.mark.parametrize(("prefix", "strips"), [("/lab/loopscope", False), ("/user/ada@lab/proxy/8050", True)])
def test_everything_works_under_the_prefix(proxy, page, start, planted, tmp_path, prefix, strips):
    api.build(planted, QUICK)
    server = start("serve", planted, "--no-build", "--url-prefix", f"{prefix}/", token=True)
    link = urlsplit(server.link)
    location = re.search(r"```nginx\n(.*?)```", DOCS.read_text(), re.DOTALL)[1].replace("/lab/loopscope", prefix)
    root = proxy(location.replace("127.0.0.1:8050", f"{link.netloc}/" if strips else link.netloc)) + prefix
    assert page.request.get(f"{root}/").status == 401
    assert page.request.get(server.address, max_redirects=0).headers["location"] == f"{prefix}/"

    # As `serve` opens the browser: from a file, which counts as another site.
    (tmp_path / "open.html").write_text(f'<meta http-equiv="refresh" content="0;url={root}/?{link.query}">')
    page.goto((tmp_path / "open.html").as_uri(), wait_until="commit")
    expect(page.locator("h1")).to_have_text("Overview")
    expect(page).to_have_url(f"{root}/")
    (cookie,) = page.context.cookies()
    assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == (f"{prefix}/", True, True)

    models = page.locator("nav").get_by_role("link", name="Models")
    with page.context.expect_page() as opened:
        models.click(modifiers=["ControlOrMeta"])
    expect(opened.value.locator("h1")).to_have_text("Models")
    opened.value.close()

    models.click()
    until_drawn(page, "roc")
    assert b"XGBoost" in download(page, "roc", "SVG")[1]
    assert b"XGBoost" in download(page, "roc", "TSV")[1]
    page.evaluate("loopscope.go('?subset=tf')")
    expect(page).to_have_url(f"{root}/models?subset=tf")
    page.go_back()
    page.go_back()
    expect(page.locator("h1")).to_have_text("Overview")

    page.goto(f"{root}/data")
    (peaks := tmp_path / "A_CTCF.narrowPeak").write_bytes((planted / "A_REST.narrowPeak").read_bytes() * 100)
    with page.expect_file_chooser() as chooser:
        press(page, "Upload files")
    with page.expect_response(lambda answer: answer.url.startswith(f"{root}/upload/")) as uploaded:
        chooser.value.set_files(peaks)
    assert (planted / uploaded.value.json()["file"]).read_bytes() == peaks.read_bytes()

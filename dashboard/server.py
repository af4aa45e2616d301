"""Serves the dashboard with waitress."""

import errno
import html
import logging
import re
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

import waitress

from ..core.errors import InputError
from .app import create_app
from .pages import PAGES
from .security import is_loopback
from .session import Session
from .view import View, blocks_of

DEFAULT_PORT = 8050
_MAX_REQUEST_BYTES = 64 * 2**20  # uploads arrive in smaller pieces
_MIN_TOKEN_LENGTH = 16  # too long to guess
_RANDOM_TOKEN_BYTES = 24
_PORTS_TRIED = 50  # upward from the default, so that several people can serve on one machine
_THREADS = 6  # as many requests as a browser sends at once
_MAX_CONNECTIONS = 500  # idle tabs keep theirs open, and waitress would stop at 100


@dataclass(frozen=True)
class Options:
    """How to serve. Without a port, the first free one from `DEFAULT_PORT` is taken."""

    host: str = "127.0.0.1"
    port: int | None = None
    browser: bool = True
    token: str | None = None
    read_only: bool = False
    build: bool = True
    no_token: bool = False
    url_prefix: str = ""


def _listen(host: str, port: int | None) -> socket.socket:
    ports = range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if port is None else [port]
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for tried in ports:
        try:
            return socket.create_server((host, tried), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot listen on {host}:{tried}: {error.strerror}.") from error
    raise InputError(f"Port {tried} is in use. Choose another with --port.")


def _token(options: Options) -> str | None:
    if options.no_token:
        if options.token:
            raise InputError("--no-token contradicts --token or LOOPSCOPE_TOKEN. Leave one of them out.")
        if not is_loopback(options.host):
            raise InputError(f"Other machines can reach {options.host}, so it needs a token. Leave out --no-token.")
        return None
    if options.token and len(options.token) < _MIN_TOKEN_LENGTH:
        raise InputError(f"A token needs at least {_MIN_TOKEN_LENGTH} characters. Leave it out to get a random one.")
    return options.token or secrets.token_urlsafe(_RANDOM_TOKEN_BYTES)


def _prefix(given: str) -> str:
    """As a browser sends it, with a slash before it and none after. Empty for the root."""
    names = [name for name in unquote(given).split("/") if name]
    if re.search(r"://|[?#]", given) or {".", ".."} & set(names):
        raise InputError(f"--url-prefix takes a path alone, such as /user/ada/proxy/8050, not {given}.")
    return "".join(f"/{quote(name, safe='@:+')}" for name in names)


def _origin(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{port}"


def _open_browser(address: str, private_folder: str) -> None:
    """Every user can read a command line, so the browser is given a private file that leads to the address."""
    page, link = Path(private_folder) / "open.html", html.escape(address)
    page.write_text(f'<meta http-equiv="refresh" content="0;url={link}"><a href="{link}">Open LoopScope</a>', "utf-8")
    webbrowser.open(page.as_uri())


def _start_page(prefix: str, token: str | None) -> str:
    return f"{prefix}/?token={quote(token, safe='')}" if token else f"{prefix}/"


def _warm_up(session: Session) -> None:
    """Reads the stored results and imports XGBoost now, so that no first click waits for them."""
    if session.has_study():
        for page in PAGES:
            for section in page.sections:
                blocks_of(section, View(session, {}))
    import xgboost  # noqa: F401


def run_server(path: Path, options: Options) -> None:
    """Serves a study, or a folder in which to make one, until the process is stopped."""
    if not path.exists():
        raise InputError(f"There is no study or folder {path}.")
    token, prefix = _token(options), _prefix(options.url_prefix)
    session = Session(path, options.read_only)
    # A faulty study is an error here, not a broken page.
    study = session.study if session.path.exists() or options.read_only else None
    listener = _listen(options.host, options.port)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        create_app(session, token, prefix).server,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_MAX_CONNECTIONS,
        asyncore_use_poll=True,
        max_request_body_size=_MAX_REQUEST_BYTES,
        url_prefix=unquote(prefix, "latin-1"),  # waitress takes it off, unless the proxy has
        clear_untrusted_proxy_headers=False,  # `guard` reads X-Forwarded-Proto
    )
    address = _origin(options.host, listener.getsockname()[1]) + _start_page(prefix, token)
    print(f"LoopScope is at {address} (Ctrl+C stops it)", file=sys.stderr, flush=True)
    if prefix:
        print(f"Through the proxy, open {_start_page(prefix, token)} on the proxy's host.", file=sys.stderr, flush=True)
    private = tempfile.TemporaryDirectory(prefix="loopscope-")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        if not options.read_only:
            session.start(build=options.build and study is not None)
        threading.Thread(target=_warm_up, args=[session], daemon=True).start()
        if options.browser:
            threading.Thread(target=_open_browser, args=[address, private.name], daemon=True).start()
        server.run()
    finally:
        private.cleanup()
        session.close()

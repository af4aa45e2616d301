"""Serves the dashboard with waitress."""

import errno
import logging
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from dataclasses import dataclass
from pathlib import Path

import waitress

from ..core.errors import InputError
from .app import create_app
from .pages import PAGES
from .security import is_loopback
from .session import Session
from .view import View, blocks_of

DEFAULT_PORT = 8050
_MAX_REQUEST_BYTES = 64 * 2**20  # uploads arrive in smaller pieces
_MIN_TOKEN = 16


@dataclass(frozen=True)
class Options:
    host: str = "127.0.0.1"
    port: int | None = None
    browser: bool = True
    token: str | None = None
    read_only: bool = False
    build: bool = True


def _listen(host: str, port: int | None) -> socket.socket:
    for tried in range(DEFAULT_PORT, DEFAULT_PORT + 50) if port is None else [port]:
        try:
            return socket.create_server((host, tried), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot listen on {host}:{tried}: {error.strerror}.") from error
    raise InputError(f"Port {tried} is in use. Choose another with --port.")


def _warm_up(session: Session) -> None:
    """Reads the stored results and imports XGBoost now, so that no first click waits for them."""
    for page in PAGES if session.has_study() else ():
        for section in page.sections:
            blocks_of(section, View(session, {}))
    import xgboost  # noqa: F401


def run_server(path: Path, options: Options) -> None:
    if not path.exists():
        raise InputError(f"There is no study or folder {path}.")
    if options.token and len(options.token) < _MIN_TOKEN:
        raise InputError(f"A token needs at least {_MIN_TOKEN} characters. Leave it out to get a random one.")
    session = Session(path, options.read_only)
    # A faulty study is an error here, not a broken page.
    study = session.study if session.path.exists() or options.read_only else None
    token = options.token or (None if is_loopback(options.host) else secrets.token_urlsafe(24))
    listener = _listen(options.host, options.port)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        create_app(session, token).server, sockets=[listener], threads=6, connection_limit=500,
        asyncore_use_poll=True, max_request_body_size=_MAX_REQUEST_BYTES,
    )  # fmt: skip
    host = socket.gethostname() if options.host in ("0.0.0.0", "::") else options.host
    host = f"[{host}]" if ":" in host else host
    address = f"http://{host}:{listener.getsockname()[1]}/" + (f"?token={token}" if token else "")
    print(f"LoopScope is at {address} (Ctrl+C stops it)", file=sys.stderr, flush=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        if not options.read_only:
            session.start(build=options.build and study is not None)
        threading.Thread(target=_warm_up, args=[session], daemon=True).start()
        if options.browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run()
    finally:
        session.close()

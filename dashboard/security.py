"""Who may talk to the server: no other origin, and only with the token or, without one, as localhost."""

import hashlib
import hmac
import ipaddress
from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, redirect, request
from werkzeug import Response


def is_loopback(host: str | None) -> bool:
    """Whether a host name or address means this machine alone."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _refuse(message: str, status: int = HTTPStatus.FORBIDDEN) -> Response:
    return Response(message, status, mimetype="text/plain")


def _matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _cookie_name() -> str:
    """Cookies ignore ports, so two servers on one machine need different names."""
    return f"loopscope-{hashlib.sha256(request.host.encode()).hexdigest()[:8]}"


def _without_token(prefix: str) -> Response:
    """A redirect to the same page. It names no host, which a proxy may have changed."""
    rest = urlencode({name: value for name, value in request.args.items() if name != "token"})
    return redirect(f"{prefix}/{quote(request.path.lstrip('/'))}" + (f"?{rest}" if rest else ""))


def guard(server: Flask, token: str | None, script_hashes: Sequence[str], prefix: str = "") -> None:
    """Checks every request, and lets pages run only the server's scripts and the inline ones with these hashes."""
    cookie = hashlib.sha256((token or "").encode()).hexdigest()  # a token may hold signs that a cookie cannot

    @server.before_request
    def admit() -> Response | None:
        if not token and not is_loopback(urlsplit(f"//{request.host}").hostname):
            return _refuse("This server answers only to localhost.")
        if request.method not in ("GET", "HEAD"):
            origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site", "same-origin")
            if site != "same-origin" or (origin and urlsplit(origin).netloc != request.host):
                return _refuse("Requests from other sites are refused.")
        if token and _matches(request.args.get("token", ""), token):
            answer = _without_token(prefix)
            # Whoever forges this header only restricts their own cookie.
            over_tls = request.headers.get("X-Forwarded-Proto", "").startswith("https")
            answer.set_cookie(_cookie_name(), cookie, path=f"{prefix}/", secure=over_tls, httponly=True, samesite="Lax")
            return answer
        if not request.environ["PATH_INFO"]:  # the prefix without its last slash
            return _without_token(prefix)
        if token and not any(_matches(given, cookie) for given in request.cookies.getlist(_cookie_name())):
            return _refuse(
                "Open the link with ?token=… that LoopScope printed in the terminal when it started.",
                HTTPStatus.UNAUTHORIZED,
            )
        return None

    @server.after_request
    def confine(answer: Response) -> Response:
        answer.headers["Content-Security-Policy"] = (
            f"default-src 'self'; script-src 'self' {' '.join(script_hashes)}; style-src 'self' 'unsafe-inline'; "
            "img-src 'self' data: blob:; font-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"
        )
        answer.headers["X-Content-Type-Options"] = "nosniff"
        answer.headers["Referrer-Policy"] = "same-origin"
        return answer

"""Who may talk to the server: no foreign host name, no other origin, and beyond loopback only with the token."""

import hashlib
import hmac
import ipaddress
from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import urlencode, urlsplit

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


def guard(server: Flask, token: str | None, script_hashes: Sequence[str]) -> None:
    """Checks every request, and lets pages run only the server's scripts and the inline ones with these hashes."""
    # Cookies ignore ports, so two servers on one machine need different names.
    cookie = f"loopscope-{hashlib.sha256((token or '').encode()).hexdigest()[:8]}"

    def is_token(given: str) -> bool:
        return hmac.compare_digest(given.encode(), (token or "").encode())

    @server.before_request
    def admit() -> Response | None:
        if not token and not is_loopback(urlsplit(f"//{request.host}").hostname):
            return _refuse("This server answers only to localhost.")
        if request.method not in ("GET", "HEAD"):
            origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site", "same-origin")
            if site != "same-origin" or (origin and urlsplit(origin).netloc != request.host):
                return _refuse("Requests from other sites are refused.")
        if token and is_token(request.args.get("token", "")):
            rest = urlencode({name: value for name, value in request.args.items() if name != "token"})
            answer = redirect("/" + request.path.lstrip("/\\") + (f"?{rest}" if rest else ""))
            answer.set_cookie(cookie, token, httponly=True, samesite="Lax")
            return answer
        if token and not is_token(request.cookies.get(cookie, "")):
            return _refuse("Open the link with ?token=… that `loopscope serve` printed.", HTTPStatus.UNAUTHORIZED)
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

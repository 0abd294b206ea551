"""Who may talk to the page."""

from __future__ import annotations

import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


@dataclass
class Access:
    """With a token, every request needs it, from this machine too."""

    port: int = 0
    lan_hosts: tuple[str, ...] = ()
    token: str | None = None

    def url(self, host: str = LOOPBACK_HOSTS[0]) -> str:
        return f"http://{host}:{self.port}/" + (f"?token={self.token}" if self.token else "")

    @property
    def cookie(self) -> str:
        return f"referee-{self.port}"  # browsers share cookies between ports

    def admits(self, offered: str | None) -> bool:
        return self.token is None or secrets.compare_digest((offered or "").encode(), self.token.encode())


def guard(app: Flask, access: Access) -> None:
    @app.before_request
    def check() -> None:
        host = request.headers.get("Host", "")
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            name = None
        if "@" in host or name not in (*LOOPBACK_HOSTS, *access.lan_hosts):
            abort(403, "This page answers only under its own address.")
        is_from_elsewhere = (
            request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") and request.path != "/"
        )
        if is_from_elsewhere or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "Other sites may not use this page.")
        if not access.admits(request.args.get("token") or request.cookies.get(access.cookie)):
            abort(403, "Scan the QR code to open this page. / Bitte den QR-Code scannen.")

    @app.after_request
    def seal(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        if access.token and access.admits(request.args.get("token")) and response.status_code < 400:
            response.set_cookie(access.cookie, access.token, httponly=True, samesite="Lax")
        return response

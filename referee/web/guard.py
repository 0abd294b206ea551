"""Who may talk to the page."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from werkzeug.exceptions import Forbidden

from referee.web.remembered import RememberedPhones

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
FROM_NETWORK = "referee.from_network"  # a key of the WSGI environment, which no client can set
_PHONE_COOKIE, _PHONE_COOKIE_S = "__Host-referee-phone", 400 * 86400  # the longest that browsers keep one
_PUBLIC = ("/static/refusal.css", "/static/icon.svg")  # for the page that says to scan the code
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class NotLetIn(Forbidden):
    """The request has neither a token nor the key of a remembered phone."""


@dataclass
class Access:
    """Requests from the network need `phone_token` or a phone's key. With a `token`, this machine needs that one."""

    port: int = 0
    lan_hosts: tuple[str, ...] = ()
    token: str | None = None
    secure_port: int = 0
    phone_token: str | None = None  # None while the network is closed
    phones: RememberedPhones = field(default_factory=RememberedPhones)
    has_guest: bool = False  # whether a request has got through the firewall since the network was opened

    def url(self, host: str = LOOPBACK_HOSTS[0]) -> str:
        return f"http://{host}:{self.port}/" + (f"?token={self.token}" if self.token else "")

    def phone_url(self, host: str = LOOPBACK_HOSTS[0]) -> str:
        return f"https://{host}:{self.secure_port}/?token={self.phone_token}"

    def cookie(self) -> str:
        return f"referee-{self.secure_port if request.is_secure else self.port}"  # browsers share them between ports

    def admits(self, offered: str | None) -> bool:
        wanted = self.phone_token if is_from_network() else self.token
        if wanted is None:
            return not is_from_network()
        return secrets.compare_digest((offered or "").encode(), wanted.encode())

    def remembers(self) -> bool:
        is_open = self.phone_token is not None and is_from_network() and request.is_secure
        return is_open and request.cookies.get(_PHONE_COOKIE, "") in self.phones


def is_from_network() -> bool:
    return FROM_NETWORK in request.environ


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
        origin = f"{request.scheme}://{host}"
        if is_from_elsewhere or request.headers.get("Origin", origin) != origin:
            abort(403, "Other sites may not use this page.")
        access.has_guest |= is_from_network()
        offered = request.args.get("token") or request.cookies.get(access.cookie())
        if not (access.admits(offered) or access.remembers() or request.path in _PUBLIC):
            raise NotLetIn

    @app.after_request
    def seal(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        offered = request.args.get("token")
        if response.status_code >= 400:
            return response
        if offered and (access.token or is_from_network()) and access.admits(offered):
            response.set_cookie(access.cookie(), offered, secure=request.is_secure, httponly=True, samesite="Lax")
        if request.path == "/" and is_from_network() and request.is_secure and access.phone_token:
            key = request.cookies[_PHONE_COOKIE] if access.remembers() else access.phones.add(access.secure_port)
            response.set_cookie(_PHONE_COOKIE, key, _PHONE_COOKIE_S, secure=True, httponly=True, samesite="Lax")
        return response

"""What keeps other sites, machines and accounts away from the app."""

import ipaddress
import secrets
import socket
from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tellwise.report.page import render_page

MAX_UPLOAD_BYTES = 2**30
MAX_SOLUTION_BYTES = 2**34
MAX_BODY_BYTES = 2**18
UPLOAD_PATH = "/api/jobs/import"
SOLUTION_PATH = "/api/solves/open"

_COOKIE = "tellwise_token"
_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


class Guard:
    """Refuses foreign Host headers, requests that lack the token, cross-site writes and big bodies."""

    def __init__(self, app: ASGIApp, *, host: str, token: str | None, ticket: str | None = None) -> None:
        """A ``ticket`` lets one browser in, once. Other accounts can read its command line."""
        self._ticket = ticket
        self._app, self._token, self._local = app, token, is_loopback(host)
        machine = socket.gethostname().lower()
        self._names = {host.lower(), machine, f"{machine}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limits = {UPLOAD_PATH: MAX_UPLOAD_BYTES, SOLUTION_PATH: MAX_SOLUTION_BYTES}
        limit, received = limits.get(scope["path"], MAX_BODY_BYTES), 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _too_large(limit))
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        return await (self._intercept(Request(scope), limit) or self._app)(scope, counted, with_headers)

    def _intercept(self, request: Request, limit: int) -> Response | None:
        headers = request.headers
        host = headers.get("host", "")
        if not self._is_own(host):
            return _refusal(HTTPStatus.BAD_REQUEST, "This app does not answer under that host name.")
        if self._token and (answer := self._admit(request, self._token)):
            return answer
        if request.method not in ("GET", "HEAD"):
            own_origin, asker = f"{request.scope['scheme']}://{host}", headers.get("sec-fetch-site", "none")
            if headers.get("origin", own_origin) != own_origin or asker not in ("same-origin", "none"):
                return _refusal(HTTPStatus.FORBIDDEN, "Only this app's own pages may change anything.")
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > limit:
            return _refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _too_large(limit))
        return None

    def _admit(self, request: Request, token: str) -> Response | None:
        """Return the answer to a request that may not go on as it is."""
        asked, is_page = request.query_params.get("token", ""), not request.url.path.startswith("/api/")
        # Cookies know no ports, and apps on two ports can have different tokens.
        cookie = f"{_COOKIE}_{request.url.port or ''}"
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        admitted = any(_same(each, token) for each in (asked, request.cookies.get(cookie, ""), bearer))
        if _same(asked, self._ticket):
            admitted, self._ticket = True, None
        if not admitted and is_page:
            return HTMLResponse(render_page("locked.html"), HTTPStatus.UNAUTHORIZED)
        if not admitted:
            advice = "Open Tellwise again. A script sends the token as Authorization: Bearer TOKEN."
            return _refusal(HTTPStatus.UNAUTHORIZED, f"The token is missing or wrong. {advice}")
        if asked and is_page and request.method == "GET":
            # The token moves to a cookie, so that it does not stay in the address bar.
            response = RedirectResponse(str(request.url.remove_query_params("token")), HTTPStatus.SEE_OTHER)
            response.set_cookie(cookie, token, max_age=_COOKIE_SECONDS, httponly=True, samesite="lax")
            return response
        return None

    def _is_own(self, header: str) -> bool:
        name, _, port = header.rpartition(":")
        name = (name if name and port.isdecimal() else header).strip("[]").lower()
        # A foreign site can point its own name at this machine, but it cannot pose as a bare address.
        return is_loopback(name) or (not self._local and (name in self._names or _address(name) is not None))


def _same(offered: str, secret: str | None) -> bool:
    return bool(secret) and secrets.compare_digest(offered.encode(), (secret or "").encode())


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _too_large(limit: int) -> str:
    return f"That is more than the {limit / 2**20:,g} MiB that can be sent at once."


def _refusal(status: HTTPStatus, reason: str) -> Response:
    return JSONResponse({"detail": reason}, status)

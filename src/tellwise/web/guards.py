"""What keeps other sites and other machines away from the app."""

import ipaddress
import secrets
import socket
from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 2**30
MAX_SOLUTION_BYTES = 2**34
MAX_BODY_BYTES = 2**18
UPLOAD_PATH = "/api/jobs/import"
SOLUTION_PATH = "/api/solves/open"

_COOKIE = "tellwise_token"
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

    def __init__(self, app: ASGIApp, *, host: str, token: str | None) -> None:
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
        if self._token:
            if self._is_token(request.query_params.get("token", "")) and request.method == "GET":
                # The token moves to a cookie, so that it does not stay in the address bar.
                rest = request.url.remove_query_params("token")
                response = RedirectResponse(str(rest), HTTPStatus.SEE_OTHER)
                response.set_cookie(_COOKIE, self._token, httponly=True, samesite="lax")
                return response
            offered = (
                request.cookies.get(_COOKIE, ""),
                headers.get("authorization", "").removeprefix("Bearer "),
            )
            if not any(map(self._is_token, offered)):
                return _refusal(
                    HTTPStatus.UNAUTHORIZED, "Open the address with the token, as printed at the start."
                )
        if request.method not in ("GET", "HEAD"):
            own_origin, asker = f"{request.scope['scheme']}://{host}", headers.get("sec-fetch-site", "none")
            if headers.get("origin", own_origin) != own_origin or asker not in ("same-origin", "none"):
                return _refusal(HTTPStatus.FORBIDDEN, "Only this app's own pages may change anything.")
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > limit:
            return _refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _too_large(limit))
        return None

    def _is_own(self, header: str) -> bool:
        name, _, port = header.rpartition(":")
        name = (name if name and port.isdecimal() else header).strip("[]").lower()
        # A foreign site can point its own name at this machine, but it cannot pose as a bare address.
        return is_loopback(name) or (not self._local and (name in self._names or _address(name) is not None))

    def _is_token(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(), (self._token or "").encode())


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _too_large(limit: int) -> str:
    return f"That is more than the {limit / 2**20:,g} MiB that can be sent at once."


def _refusal(status: HTTPStatus, reason: str) -> Response:
    return JSONResponse({"detail": reason}, status)

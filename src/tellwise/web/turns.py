"""Requests that can take long wait their turn, and their work is dropped once nobody waits for it."""

import asyncio
from collections.abc import AsyncIterator
from contextvars import ContextVar

from anyio import from_thread
from fastapi import Request
from starlette.exceptions import HTTPException

_AT_ONCE = 2
"""Of one page. More would only share Python's one lock, so that all answer as late as the last."""
_CLOSED_BY_CLIENT = 408

_served: ContextVar[Request | None] = ContextVar("request", default=None)


class AbandonedError(HTTPException):
    def __init__(self) -> None:
        super().__init__(_CLOSED_BY_CLIENT, "Nobody waits for this answer any longer.")


async def take_turn(request: Request) -> AsyncIterator[None]:
    """A dependency. Each page has its own queue, so a slow one holds up no other."""
    if request.method != "GET":
        yield
        return
    queues: dict[tuple[str, bool], asyncio.Semaphore] = request.app.state.turns
    page = request.url.path, "quick" in request.query_params  # a rough plan must not wait for full ones
    async with queues.setdefault(page, asyncio.Semaphore(_AT_ONCE)):
        if await request.is_disconnected():
            raise AbandonedError
        _served.set(request)
        yield


def stop_if_abandoned() -> None:
    """Call this between pieces of a request's work. Elsewhere it does nothing."""
    if (request := _served.get()) and from_thread.run(request.is_disconnected):
        raise AbandonedError

"""Requests that are polite to the server, and honest about its failures."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

import httpx

from offprint import __version__
from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.progress import Progress, Report
from offprint.core.records.identifiers import is_web_url

Read = TypeVar("Read")


class NotFound(OffprintError):
    """The server has nothing at this address."""


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    pause: float = 1.5  # Between requests, as dblp asks; doubled with each failure.
    stall: float = 15
    longest_wait: float = 120  # That a server may ask for.
    attempts: int = 4


def dblp_url() -> str:
    return checked_url(os.environ.get("OFFPRINT_DBLP_URL") or "https://dblp.org").rstrip("/")


def checked_url(url: str) -> str:
    try:
        if is_web_url(url) and httpx.URL(url).host:
            return url
    except httpx.InvalidURL:
        pass
    raise OffprintError(f"{url} is not a web address that starts with http:// or https://")


@asynccontextmanager
async def client(timeout: float) -> AsyncIterator[httpx.AsyncClient]:
    headers = {"User-Agent": f"Offprint/{__version__}"}
    # Making a client reads the certificate store, which would stall the window.
    async with await asyncio.to_thread(
        httpx.AsyncClient, headers=headers, timeout=timeout, follow_redirects=True
    ) as own:
        yield own


async def body_of(response: httpx.Response) -> bytes:
    body = bytearray()
    async for piece in response.aiter_bytes():
        body += piece
        if len(body) > limits.REPLY_BYTES:
            raise OffprintError(f"The reply is larger than {limits.REPLY_BYTES >> 20} MB, so it was dropped.")
    return bytes(body)


def _asked_wait(response: httpx.Response) -> float:
    asked = response.headers.get("Retry-After", "").strip()
    date = parsedate_tz(asked)
    return float(asked) if asked.isdecimal() else mktime_tz(date) - time.time() if date else 0


class Connection:
    """A run of requests to dblp."""

    def __init__(self, own: httpx.AsyncClient, report: Report, patience: Patience) -> None:
        self.report = report
        self.failures = 0  # In a row. A reader that made headway may reset this.
        self._client = own
        self._patience = patience
        self._pause = 0.0

    async def get(
        self,
        url: str,
        read: Callable[[httpx.Response], Awaitable[Read]],
        headers: Callable[[], dict[str, str]] = dict,
    ) -> Read:
        """Tries again after an overload, an outage or a broken connection."""
        self.failures = 0
        while True:
            await asyncio.sleep(self._pause)
            self._pause, asked = self._patience.pause, 0.0
            try:
                async with self._client.stream("GET", url, headers=headers()) as response:
                    status = response.status_code
                    if response.is_success or status == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                        return await read(response)
                    if status in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
                        raise NotFound(f"dblp has nothing at {url}")
                    cause = f"HTTP {status} {response.reason_phrase}".strip()
                    if status != httpx.codes.TOO_MANY_REQUESTS and not response.is_server_error:
                        raise OffprintError(f"dblp refused the request ({cause}). Try {url} in a browser.")
                    asked = _asked_wait(response)
            except httpx.RequestError as error:
                cause = (
                    "no answer in time" if isinstance(error, httpx.TimeoutException) else str(error) or "no connection"
                )
            self.failures += 1
            if asked > self._patience.longest_wait:
                raise OffprintError(f"dblp is unavailable ({cause}), and asks for a wait of {asked:,.0f} s.")
            if self.failures >= self._patience.attempts:
                raise OffprintError(f"dblp is unavailable ({cause}). Try again later.")
            self._pause = max(asked, self._patience.pause * 2 ** (self.failures - 1))
            self.report(
                Progress(f"dblp did not answer ({cause}); waiting {self._pause:.0f} s to try again", notice=True)
            )


@asynccontextmanager
async def connect(report: Report, patience: Patience) -> AsyncIterator[Connection]:
    async with client(patience.stall) as own:
        yield Connection(own, report, patience)

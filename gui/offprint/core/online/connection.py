"""Requests that are polite to the server, and honest about its failures."""

import asyncio
import json
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

import httpx
import truststore

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.progress import Progress, Report
from offprint.core.records.identifiers import is_web_url
from offprint.version import __version__

Read = TypeVar("Read")
_BYTES_FOR_A_SECOND = 50_000  # Each this many bytes that arrive put the deadline back by a second.
_LONGEST_BACK_OFF = 30  # Seconds.
# How a request that is too large may fail. A SPARQL endpoint appends its error to a reply that has begun.
_HEAVY_ERRORS = (httpx.ReadTimeout, httpx.ReadError, httpx.RemoteProtocolError, httpx.DecodingError)
_HEAVY_STATUSES = (httpx.codes.INTERNAL_SERVER_ERROR, httpx.codes.BAD_GATEWAY, httpx.codes.GATEWAY_TIMEOUT)


class Refused(OffprintError):
    """The server will not answer this request, however often it is asked."""


class NotFound(Refused):
    """The server has nothing at this address."""


class Overtaxed(OffprintError):
    """The request failed in a way that a smaller one may not: it ran out of time or memory, or its reply broke off."""


@dataclass(frozen=True)
class Patience:
    """How long to wait for a server, in seconds, and how often to try."""

    pause: float = 1.5  # After a failure; doubled with each further one.
    between_answers: float = 1.5  # Before the request that follows an answer.
    stall: float = 15  # In which nothing arrives.
    deadline: float = 60  # For a whole reply that arrives slowly.
    longest_wait: float = 120  # That a server may ask for.
    attempts: int = 4
    throttled_attempts: int = 0  # So many answers of "too many requests" are waited out before any counts as a failure.


def checked_url(url: str) -> str:
    """The address itself. Raises OffprintError unless it is one on the web."""
    try:
        if is_web_url(url) and httpx.URL(url).host:
            return url
    except httpx.InvalidURL:
        pass
    raise OffprintError(f"{url} is not a web address that starts with http:// or https://")


def is_web_page(response: httpx.Response) -> bool:
    """Whether the server says that its reply is HTML."""
    return "html" in response.headers.get("Content-Type", "").lower()


def _asked_wait(response: httpx.Response) -> float:
    """The seconds in `Retry-After`, which may also be a date."""
    asked = response.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return float(asked)
    date = parsedate_tz(asked)
    return mktime_tz(date) - time.time() if date else 0


def _query_error(body: bytes) -> str:
    """What QLever says of a query that failed; empty for any other body."""
    try:
        return str(json.loads(body)["exception"])[:1000]
    except (ValueError, KeyError, TypeError, RecursionError):
        return ""


class Connection:
    """A run of requests to one server, which messages call `server`."""

    def __init__(self, client: httpx.AsyncClient, server: str, report: Report, patience: Patience) -> None:
        self.report = report
        self.failures = 0  # In a row. A reader that made headway may reset this.
        self.turn: Callable[[], AbstractAsyncContextManager[None]] = nullcontext  # Is held during each request.
        self._client = client
        self._server = server
        self._patience = patience
        self._pause = 0.0
        self._deadline = asyncio.timeout(None)

    async def request(
        self,
        url: str,
        read: Callable[[httpx.Response], Awaitable[Read]],
        headers: Callable[[], dict[str, str]] = dict,
        method: str = "GET",
        content: bytes | None = None,
        divisible: bool = False,
    ) -> Read:
        """What `read` makes of the reply. Tries again after an overload, an outage or a broken reply.

        A request is `divisible` if the caller can ask for less. Where that may help, it raises Overtaxed at once.
        """
        checked_url(url)
        self.failures = throttled = 0
        while True:
            await asyncio.sleep(self._pause)
            self._pause, asked_wait = self._patience.between_answers, 0.0
            try:
                async with (
                    self.turn(),
                    asyncio.timeout(self._patience.deadline) as self._deadline,
                    self._client.stream(method, url, headers=headers(), content=content) as response,
                ):
                    if response.is_success or response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                        return await read(response)
                    cause = await self._passing_trouble(response)
                    asked_wait = _asked_wait(response)
                    may_be_too_large = response.status_code in _HEAVY_STATUSES and not asked_wait
                    if response.status_code == httpx.codes.TOO_MANY_REQUESTS and self._waits_out(throttled, asked_wait):
                        throttled += 1
                        continue
            except TimeoutError as error:
                seconds = self._patience.deadline
                raise Overtaxed(f"{self._server} is unavailable: it did not answer within {seconds:g} s.") from error
            except httpx.RequestError as error:
                timed_out = isinstance(error, httpx.TimeoutException)
                cause = "no answer in time" if timed_out else str(error) or "no connection"
                may_be_too_large = isinstance(error, _HEAVY_ERRORS)
            if divisible and may_be_too_large:
                raise Overtaxed(f"{self._server} did not answer ({cause}).")
            self._wait_or_give_up(cause, asked_wait)

    async def body_of(self, response: httpx.Response) -> bytes:
        """The whole body. It may take longer than the deadline only while it arrives at a fair rate."""
        body = bytearray()
        async for piece in response.aiter_bytes():
            body += piece
            if len(body) > limits.REPLY_BYTES:
                raise Overtaxed(f"The reply is larger than {limits.REPLY_BYTES >> 20} MB, so it was dropped.")
            if (due := self._deadline.when()) is not None:
                self._deadline.reschedule(due + len(piece) / _BYTES_FOR_A_SECOND)
        return bytes(body)

    def send_only_to(self, url: str, header: str, secret: str) -> None:
        """Put a header in each request to the server of `url`, and in none that a redirect takes elsewhere."""
        home = httpx.URL(url)

        async def add_or_remove(request: httpx.Request) -> None:
            request.headers.pop(header, None)
            if (request.url.scheme, request.url.netloc) == (home.scheme, home.netloc):
                request.headers[header] = secret

        self._client.event_hooks["request"].append(add_or_remove)

    def lift_deadline(self) -> None:
        """Let the present reply take any time, as long as it does not stall."""
        self._deadline.reschedule(None)

    async def _passing_trouble(self, response: httpx.Response) -> str:
        """Why a request failed, if another try may succeed. Raises Refused or Overtaxed if not."""
        status, body = response.status_code, await self.body_of(response)
        cause = f"HTTP {status} {response.reason_phrase}".strip()
        if complaint := _query_error(body):
            if status == httpx.codes.TOO_MANY_REQUESTS:
                raise Overtaxed(f"The query ran out of time on {self._server}: {complaint}")
            failure = Overtaxed if response.is_server_error else Refused
            raise failure(f"{self._server} answered HTTP {status}: {complaint}")
        is_text = bool(body.strip()) and not body.lstrip().startswith(b"<")
        detail = f": {body[:1000].decode(errors='replace').strip()}" if is_text else ""
        if status == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
            return cause + detail
        if status in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
            raise NotFound(f"{self._server} has nothing at {response.url}")
        advice = f". Try {response.url} in a browser." if response.request.method == "GET" else detail
        raise Refused(f"{self._server} refused the request ({cause}){advice}")

    def _waits_out(self, throttled: int, asked_wait: float) -> bool:
        """Whether to bear with a busy server once more, after `throttled` times. If so, the pause is set."""
        if throttled >= self._patience.throttled_attempts or asked_wait > self._patience.longest_wait:
            return False
        self._pause = max(asked_wait, min(self._patience.pause * 1.5**throttled, _LONGEST_BACK_OFF))
        self.report(Progress(f"{self._server} is busy; waiting {self._pause:.0f} s", notice=True))
        return True

    def _wait_or_give_up(self, cause: str, asked_wait: float) -> None:
        """Count a failure, and set the pause before the next try. Raises OffprintError if there is to be none."""
        self.failures += 1
        if asked_wait > self._patience.longest_wait:
            raise OffprintError(f"{self._server} is unavailable ({cause}), and asks for a wait of {asked_wait:,.0f} s.")
        if self.failures >= self._patience.attempts:
            raise OffprintError(f"{self._server} is unavailable ({cause}). Try again later.")
        self._pause = max(asked_wait, self._patience.pause * 2 ** (self.failures - 1))
        stage = f"{self._server} did not answer ({cause}); waiting {self._pause:.0f} s to try again"
        self.report(Progress(stage, notice=True))


def _new_client(stall: float) -> httpx.AsyncClient:
    """A client that uses the system's certificates and the proxy that the environment names."""
    certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    headers = {"User-Agent": f"Offprint/{__version__}"}
    try:
        return httpx.AsyncClient(headers=headers, timeout=stall, follow_redirects=True, verify=certificates)
    except (ValueError, httpx.InvalidURL) as error:
        raise OffprintError(
            "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. "
            "Its address must start with http://, https://, socks5:// or socks5h://."
        ) from error


@asynccontextmanager
async def connect(report: Report, patience: Patience, server: str = "dblp") -> AsyncIterator[Connection]:
    """A connection that is closed when the block ends."""
    # Making a client reads the certificate store, which would stall the window.
    async with await asyncio.to_thread(_new_client, patience.stall) as client:
        yield Connection(client, server, report, patience)

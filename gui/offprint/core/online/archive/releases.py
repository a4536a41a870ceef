"""Find the newest monthly release of dblp in Dagstuhl's archive, which has no listing for programs."""

from collections.abc import Iterator
from datetime import date, timedelta

import httpx

from offprint.core.catalog.manifest import Source
from offprint.core.errors import OffprintError
from offprint.core.online import services
from offprint.core.online.connection import NotFound, Patience, Refused, connect, is_web_page
from offprint.core.online.services import Dump, Release
from offprint.core.progress import Progress, Report, ignore

PATIENCE = Patience(between_answers=0.05)
_LAST_DAY = 10  # A release is usually of the first of its month, and is looked for up to this day.
_MONTHS = 12
_MOST_WEB_PAGES = 2 * _LAST_DAY + 1  # A web page may stand for a missing file, but not for two months on end.
_ADVICE = "Download a release in your browser, and add that file to the library."


def _possible_dates(today: date) -> Iterator[date]:
    """The days that a release may bear, the latest first."""
    latest = today
    for _ in range(_MONTHS):
        for day in range(min(latest.day, _LAST_DAY), 0, -1):
            yield latest.replace(day=day)
        latest = latest.replace(day=1) - timedelta(days=1)


async def _file_size(response: httpx.Response) -> int | None:
    """None if the reply is a web page; 0 if it does not give the size."""
    length = response.headers.get("Content-Length", "")
    if is_web_page(response):
        return None
    return int(length) if length.isdecimal() else 0


async def newest_release(dump: Dump, report: Report = ignore) -> Release:
    """The newest release, found by asking day by day."""
    archive = services.archive_url()
    report(Progress("Looking for the newest release"))
    web_pages = 0
    async with connect(report, PATIENCE, "dblp's archive") as connection:
        for day in _possible_dates(date.today()):
            url = f"{archive}/{dump.name}/{day.year}/dblp-{day}.{dump.ending}"
            try:
                size = await connection.request(url, _file_size, method="HEAD")
            except NotFound:
                continue
            except Refused as error:
                raise OffprintError(f"{error}. {_ADVICE}") from error
            if size is not None:
                return Release(dump, url, day, size)
            web_pages += 1
            if web_pages == _MOST_WEB_PAGES:
                break
    cause = "answers with web pages, perhaps a bot check" if web_pages else "has no release of the last year"
    raise OffprintError(f"dblp's archive at {archive} {cause}. {_ADVICE}")


def source_holding(release: Release, sources: list[Source]) -> Source | None:
    """The downloaded source that makes getting `release` pointless: the same one, or a later one of its form."""
    for source in sources:
        is_as_new = source.release and source.release >= release.date
        if is_as_new and source.name.endswith(release.dump.ending) and not source.outdated:
            return source
    return None

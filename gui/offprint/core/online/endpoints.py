"""Query a SPARQL 1.1 endpoint."""

import asyncio
import json
import re

import httpx
import pyoxigraph

from offprint.core.errors import OffprintError
from offprint.core.online.connection import body_of, checked_url, client
from offprint.core.rdf import answers
from offprint.core.rdf.answers import Answer
from offprint.core.rdf.terms import PREFIXES

SECONDS = 60
_ACCEPT = "application/sparql-results+json, application/n-triples;q=0.9, text/turtle;q=0.8"


def with_prefixes(query: str) -> str:
    """Declares the known prefixes that the query uses, on its first line, so that line numbers hold."""
    used = set(re.findall(r"(?<![\w:/-])(\w+):", query)) - set(re.findall(r"(?i)\bprefix\s+(\w+):", query))
    return "".join(f"PREFIX {name}: <{PREFIXES[name]}> " for name in sorted(used & PREFIXES.keys())) + query


def _answer(body: bytes, media_type: str) -> Answer:
    try:
        if "triples" in media_type or "turtle" in media_type:
            quads = pyoxigraph.parse(body, pyoxigraph.RdfFormat.TURTLE)
            return Answer(answers.TRIPLE_COLUMNS, [tuple(map(str, quad.triple)) for quad in quads])
        return answers.from_json(json.loads(body))
    except (SyntaxError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        kind = "a web page" if "html" in media_type else body[:200].decode(errors="replace")
        raise OffprintError(f"The endpoint's reply is not a whole SPARQL result: {kind}") from error


def _complaint(body: bytes) -> str:
    text = body.decode(errors="replace")
    try:
        return str(json.loads(text)["exception"])  # QLever's form.
    except (ValueError, KeyError, TypeError):
        return text.strip()


async def ask(url: str, query: str, seconds: float = SECONDS) -> Answer:
    checked_url(url)
    form = {"query": with_prefixes(query)}
    try:
        async with (
            asyncio.timeout(seconds),
            client(2 * seconds) as own,
            own.stream("POST", url, data=form, headers={"Accept": _ACCEPT}) as response,
        ):
            body = await body_of(response)
    except TimeoutError as error:
        raise OffprintError(f"{url} did not answer within {seconds:g} s.") from error
    except httpx.RequestError as error:
        raise OffprintError(f"{url} is unavailable ({error or 'no connection'}).") from error
    if not response.is_success:
        raise OffprintError(f"{url} answered HTTP {response.status_code}: {_complaint(body)[:1000]}")
    return await asyncio.to_thread(_answer, body, response.headers.get("Content-Type", ""))

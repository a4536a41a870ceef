"""dblp keys, person ids, DOIs and ORCIDs, in the many ways that they are written."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

_DBLP_HOST = r"(?:https?://)?(?:www\.)?dblp[0-9]?\.(?:org|uni-trier\.de|dagstuhl\.de)"
_RECORD_URL = re.compile(
    rf"(?:{_DBLP_HOST}/rec/(?:(?:bibtex|bib[0-2]?|xml|html|rdf|ris|nt)/)?|https?://[^/]+/d2r/(?:resource|page)/publications/)"
    r"([^?#\s]+?/[^?#\s]+?)(?:\.(?:html|bib|xml|rdf|nt|ttl|ris|txt))?/?(?:[?#].*)?"
)
_PERSON_URL = re.compile(rf"{_DBLP_HOST}/pid/([^?#\s.]+)(?:\.[a-z]+)?(?:[?#].*)?")
_STREAM = re.compile(rf"(?:{_DBLP_HOST}/)?streams/(\w+/[^/?#\s.]+)(?:\.[a-z]+)?/?(?:[?#].*)?")
_KEY = re.compile(r"(?:conf|journals|books|series|reference|phd|ms|tr|data|www|persons|dblpnote|local)/\S+")
_DOI = re.compile(r"10\.[0-9]{4,9}(?:\.[0-9]+)*/\S+")
_DOI_HOST = re.compile(
    r"(?:https?://)?(?:(?:dx\.|www\.)?doi\.org|doi\.acm\.org|doi\.ieeecomputersociety\.org|dl\.acm\.org/doi(?:/abs|/pdf)?)/",
    re.IGNORECASE,
)
_ARXIV_NUMBER = r"[0-9]{2}(?:0[1-9]|1[0-2])\.[0-9]{4,5}|[a-z]{2,9}(?:-[a-z]{2,4})?(?:\.[a-z]{2})?/[0-9]{7}"
_ARXIV_LEAD = (
    r"(?:https?://)?(?:(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/|(?:(?:dx\.)?doi\.org/|doi:)?10\.48550/arxiv\.)"
    r"|arxiv[:/ ]\s?|abs/"
)
_ARXIV = re.compile(rf"(?:{_ARXIV_LEAD})?({_ARXIV_NUMBER})(?:v[0-9]+)?(?:\.pdf)?/?(?:[?#].*)?", re.IGNORECASE)
_ORCID = re.compile(r"[0-9]{4}-[0-9]{4}-[0-9]{4}-[0-9]{3}[0-9X]")
_URL_SAFE = re.compile(r"[A-Za-z0-9/._:;()-]*")
_RESOLVER = "https://doi.org/"


def dblp_key(text: str) -> str:
    """The key in `KEY`, `DBLP:KEY` or a URL of the record; empty if there is none."""
    if found := _RECORD_URL.fullmatch(text):
        return unquote(found[1])
    if text[:5].upper() == "DBLP:" and "/" in text:
        return text[5:]
    return text if _KEY.fullmatch(text) else ""


def person_id(url: str) -> str:
    """The id in the address of a person's page on dblp; empty for any other address."""
    found = _PERSON_URL.fullmatch(url)
    return found[1] if found else ""


def stream_key(text: str) -> str:
    """The venue's key in `streams/conf/sc` or in that address on dblp; empty if there is none."""
    found = _STREAM.fullmatch(text)
    return found[1] if found else ""


def joint_venues(record_key: str, streams: Iterable[str]) -> tuple[str, ...]:
    """The keys of the venues that `streams` name, without the one that the record's key begins with."""
    keys = {key for key in map(stream_key, streams) if key and not record_key.startswith(f"{key}/")}
    return tuple(sorted(keys))


def bare_doi(text: str) -> str:
    """The DOI in a DOI field or a resolver's URL, however often that was wrapped or escaped; else empty."""
    if text.startswith(_RESOLVER + "10.") and "%" not in text:
        return text[len(_RESOLVER) :]
    if _DOI.fullmatch(text):
        return text
    if "10." not in text and "%" not in text:
        return ""
    text = re.sub(r"(?i)^doi[: ]\s*", "", text.strip())
    if not _DOI.fullmatch(text):
        text = unquote(text)
        while host := _DOI_HOST.match(text):
            text = text[host.end() :]
    return text if _DOI.fullmatch(text) else ""


def bare_arxiv(text: str) -> str:
    """The arXiv number in `1412.6980v9`, `arXiv:1412.6980`, or a link or DOI of the preprint; else empty."""
    found = _ARXIV.fullmatch(text)
    return re.sub(r"\.[a-z]{2}/", "/", found[1].lower()) if found else ""


def doi_url(doi: str) -> str:
    return _RESOLVER + (doi if _URL_SAFE.fullmatch(doi) else quote(doi, safe="/:;()"))


def record_url(key: str) -> str:
    return "https://dblp.org/rec/" + quote(key, safe="/=")


def person_url(pid: str, name: str) -> str:
    return f"https://dblp.org/pid/{quote(pid)}" if pid else f"https://dblp.org/search/author?q={quote(name, safe='')}"


def bare_orcid(text: str) -> str:
    found = _ORCID.search(text)
    return found[0] if found else ""


def sort_links(urls: list[str], doi: str = "") -> tuple[str, str, tuple[str, ...]]:
    """A record's (doi, url, links) from its electronic editions, the main one first."""
    others = []
    main_is_doi = False
    for place, url in enumerate(urls):
        found = bare_doi(url)
        if found and (not doi or found.lower() == doi.lower()):
            if place == 0:
                doi, main_is_doi = found, True  # dblp's DOI fields are in capitals; its links are not.
            elif not doi:
                doi = found
        elif url not in others:
            others.append(url)
    if main_is_doi or not others:
        return doi, "", tuple(others)
    return doi, others[0], tuple(others[1:])


def is_web_url(url: str) -> bool:
    """Whether a browser may be given this."""
    return re.match(r"(?i)https?://[^\s/]", url) is not None

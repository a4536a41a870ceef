"""A reference to be resolved, and what can be read off its text without a library."""

import re
from dataclasses import dataclass
from typing import Self

from offprint.core.records.identifiers import bare_arxiv, bare_doi, dblp_key
from offprint.core.records.model import Publication, Signature
from offprint.core.records.text import clean

YEAR = re.compile(r"(?:19[3-9][0-9]|20[0-9]{2})[a-f]?")
ET_AL = re.compile(r"\bet\.? al\b\.?", re.IGNORECASE)

_FEWEST_WORDS = 6
_LINK = re.compile(r"(?:https?://|www\.|\b10\.[0-9]{4,9}/|\bDBLP:|\barxiv\.org/)[^\s<>\"“”{}\]]+", re.IGNORECASE)
_ARXIV = re.compile(
    r"(?:\barxiv[:\s/]{1,3}|\babs/)(?:[a-z.-]{2,15}/[0-9]{7}|[0-9]{4}\.\s?[0-9]{4,5})(?:v[0-9]+)?"
    r"|(?<![\w./])[0-9]{4}\.[0-9]{4,5}(?:v[0-9]+)?(?![\w/]|\.[0-9])",
    re.IGNORECASE,
)
_ARXIV_SUBJECT = re.compile(r"\[[a-z-]{2,8}(?:\.[A-Z]{2}|-[a-z]{2,3})\]")  # As in [cs.LG].
_DOI_IN_LINK = re.compile(r"10\.[0-9]{4,9}/[^?#]+")
_SENTENCE_MARK = re.compile(r"[.,;][\s\"”]|\S\s[-–—|]\s|[)\]\"”][.,]|\*\*|\]\(|\n")
_OPERATOR = re.compile(r"(?:^|\s)-[\w\"(]|\w\|\w|\w\$(?:\s|$)")  # Of a search.
_DATED = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])|\bet al\b|\b[A-Z]\.|https?://|arxiv", re.IGNORECASE)


@dataclass(frozen=True)
class Reference:
    """A reference whose fields are known, as those of a BibTeX entry are. An absent value is empty."""

    title: str = ""
    people: tuple[Signature, ...] = ()  # Each with the given names first.
    et_al: bool = False  # Whether the work has more people than are listed.
    year: int | None = None
    venue: str = ""
    kind: str = ""  # One of `model.TYPES`.
    doi: str = ""
    arxiv: str = ""
    pages: str = ""
    key: str = ""  # dblp's.

    @classmethod
    def of(cls, entry: Publication) -> Self:
        """The reference that an entry of the user's makes."""
        return cls(
            title=entry.title,
            people=entry.creators,
            et_al=entry.partial,
            year=entry.year,
            venue=" ".join(dict.fromkeys(filter(None, (entry.venue, entry.book_title)))),
            kind=entry.type,
            doi=entry.doi,
            arxiv=entry.arxiv_number,
            pages=entry.pages,
            key="" if entry.is_local else entry.key,
        )


def looks_like_reference(text: str) -> bool:
    """Whether the text is punctuated as a reference is: several words in parts, with a year, an initial or a link."""
    if len(text.split(maxsplit=_FEWEST_WORDS)) < _FEWEST_WORDS:
        return False
    marks = len(_SENTENCE_MARK.findall(ET_AL.sub("", text).strip()))
    return marks >= 3 or (marks >= 1 and bool(_DATED.search(text)) and not _OPERATOR.search(text))


def without_links(text: str) -> str:
    """The text on one line, with a full stop in place of each link, DOI and arXiv number."""
    text = _LINK.sub(lambda link: " . arXiv . " if "arxiv" in link[0].lower() else " . ", clean(text))
    return _ARXIV.sub(" . arXiv . ", _ARXIV_SUBJECT.sub("", text))


def identifiers_in(text: str) -> Reference:
    """The first DOI, arXiv number and dblp key in a text."""
    text = re.sub(r"(?<=[0-9]/)\s*\n\s*|(?<=\b10\.)\s*\n\s*", "", text).replace("\\_", "_")
    doi = arxiv = key = ""
    for link in [*map(_without_closing_marks, _LINK.findall(text)), text.strip()]:
        if number := bare_arxiv(link):
            arxiv = arxiv or number
        elif dblp_key(link):
            key = key or dblp_key(link)
        elif " " not in link and (inside := _DOI_IN_LINK.search(bare_doi(link) or link)):
            doi = doi or inside[0].removesuffix(".pdf")
    if not arxiv and (mention := _ARXIV.search(_LINK.sub(" ", text))):
        arxiv = bare_arxiv(re.sub(r"(?i)^arxiv[:\s/]+|\s", "", mention[0]))
    return Reference(doi=doi, arxiv=arxiv, key=key)


def first_url(text: str) -> str:
    """The first address of a web page in a text that is no DOI, arXiv number or dblp key; empty if there is none."""
    for link in map(_without_closing_marks, _LINK.findall(text)):
        if link.lower().startswith(("http", "www.")) and not (bare_arxiv(link) or bare_doi(link) or dblp_key(link)):
            return link
    return ""


def _without_closing_marks(link: str) -> str:
    """A link without the punctuation that follows it in a sentence. A DOI may have parentheses inside."""
    depth = 0
    for place, letter in enumerate(link):
        depth += {"(": 1, ")": -1}.get(letter, 0)
        if depth < 0:
            link = link[:place]
            break
    return link.rstrip(".,;:*'")

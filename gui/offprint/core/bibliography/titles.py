"""Mend the title of an entry, keeping as much as possible of how it was typed."""

import re

from offprint.core.bibliography.dialect import Dialect
from offprint.core.citations import latex
from offprint.core.readers.latex import to_text
from offprint.core.records.model import Publication
from offprint.core.records.text import words

_COMPOUND = re.compile(r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*")
_BRACED_WORDS = re.compile(r"(?<![\w\\}])(?:\{[\w -]++\}[\w]*+)")


def same_words(one: str, other: str) -> bool:
    """Whether two titles differ at most in case, accents, spaces and punctuation."""
    return b"".join(words(one.replace("&", "and"))) == b"".join(words(other.replace("&", "and")))


def with_acronyms(typed_latex: str, title: str) -> str:
    """The typed LaTeX with each acronym in the case that `title` has, and in braces."""
    if title.isupper():
        return typed_latex
    for acronym in _acronyms(title):
        spellings = set(re.findall(rf"(?i)\b{acronym}\b", title))
        if len(spellings) == 1:  # Else it is also there as a plain word.
            miscased = rf"(?<![\w\\])(?!{acronym})(?i:{acronym})(?!\w)"
            typed_latex = re.sub(rf"\{{{miscased}\}}|{miscased}", f"{{{acronym}}}", typed_latex)
    return typed_latex


def rewritten(typed_latex: str, record: Publication, dialect: Dialect) -> str:
    """The record's title as LaTeX, with the capitals protected that the user had protected."""
    title = dialect.spelled(latex.title(record.title, record.markup))
    for group in _BRACED_WORDS.findall(typed_latex)[:50]:
        protected = to_text(group)
        if protected and not protected.islower():
            unbraced = rf"(?<![\w\\{{]){re.escape(protected)}(?![\w}}])"
            title = re.sub(unbraced, f"{{{protected}}}", title, flags=re.IGNORECASE)
    return title


def split_off_subtitle(title: str) -> tuple[str, str]:
    """A title's LaTeX, cut at the first colon outside braces. The subtitle is empty if there is none."""
    for colon in re.finditer(r":(\}?) ", title):
        main = title[: colon.start()] + colon[1]
        if main.count("{") == main.count("}"):
            return main, title[colon.end() :]
    return title, ""


def _acronyms(title: str) -> list[str]:
    """The likes of `GPUs`, `3D` and `R-CNN`, longest first. Of `Multi-GPU`, only `GPU`."""
    found = set()
    for compound in _COMPOUND.findall(title):
        parts = compound.split("-")
        with_inner_capital = [part for part in parts if part[1:] != part[1:].lower()]
        if with_inner_capital and all(part in with_inner_capital or part == part.upper() for part in parts):
            found.add(compound)
        found.update(with_inner_capital)
    return sorted(found, key=lambda acronym: (-len(acronym), acronym))

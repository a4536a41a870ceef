"""Mend the title of an entry, keeping as much as possible of how it was typed."""

import re

from offprint.core.checking.dialect import Dialect
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.formats.latex.capitals import unprotected_words
from offprint.core.formats.latex.reader import to_text
from offprint.core.records.model import Publication
from offprint.core.records.text import words

_COMPOUND = re.compile(r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*")
_BRACED_WORDS = re.compile(r"(?<![\w\\}])(?:\{[\w -]++\}[\w]*+)")


def same_words(one: str, other: str) -> bool:
    """Whether two titles differ at most in case, accents, spaces and punctuation."""
    return b"".join(words(one.replace("&", "and"))) == b"".join(words(other.replace("&", "and")))


def with_capitals(typed_latex: str, title: str, dialect: Dialect) -> str:
    """The typed LaTeX with the acronyms and proper nouns of `title` in their case, and safe from a style's lowering."""
    if title.isupper():
        return typed_latex
    text = _with_acronyms(typed_latex, title)
    names = dialect.proper_nouns(title)
    fixed = {part for word in latex_writer.words_with_fixed_capitals(title) for part in re.findall(r"\w+", word[0])}
    for word in reversed(list(unprotected_words(text))):
        typed, printed = word[0], to_text(word[0])
        if printed.islower() and printed.title() in names and printed not in re.findall(r"\w+", title):
            typed = typed[0].upper() + typed[1:]
        elif printed not in names and printed not in fixed:
            continue
        is_lowered = _lowered(word) != word[0] and printed != "A"
        if (typed != word[0] or is_lowered) and typed[0].isalnum():
            text = f"{text[: word.start()]}{{{typed}}}{text[word.end() :]}"
    return text


def remark_on_capitals(typed_latex: str, dialect: Dialect) -> str:
    """A sentence on the acronyms and proper nouns that a style would print in lower case; empty if there are none."""
    title = to_text(typed_latex)
    lowered, right = as_lowered(typed_latex), as_lowered(with_capitals(typed_latex, title, dialect))
    lost = [word.strip(",:;") for word, other in zip(right.split(), lowered.split(), strict=False) if word != other]
    return f"Many styles would lose the capitals of {', '.join(lost)}: add braces." if lost else ""


def as_lowered(typed_latex: str) -> str:
    """What a BibTeX style such as `plain` prints for a title."""
    text = typed_latex
    for word in reversed(list(unprotected_words(typed_latex))):
        text = text[: word.start()] + _lowered(word) + text[word.end() :]
    return to_text(text)


def _lowered(word: re.Match[str]) -> str:
    """BibTeX spares the first letter of a title, and the first after a colon."""
    before = word.string[max(0, word.start() - 80) : word.start()]
    spared = 1 if not before.strip() or (before[-1].isspace() and before.rstrip().endswith(":")) else 0
    return word[0][:spared] + word[0][spared:].lower()


def _with_acronyms(typed_latex: str, title: str) -> str:
    """The typed LaTeX with each acronym in the case that `title` has, and in braces."""
    for acronym in _acronyms(title):
        spellings = set(re.findall(rf"(?i)\b{acronym}\b", title))
        if len(spellings) == 1:  # Else it is also there as a plain word.
            miscased = rf"(?<![\w\\])(?!{acronym})(?i:{acronym})(?!\w)"
            typed_latex = re.sub(rf"\{{{miscased}\}}|{miscased}", f"{{{acronym}}}", typed_latex)
    return typed_latex


def rewritten(typed_latex: str, record: Publication, dialect: Dialect) -> str:
    """The record's title as LaTeX, with the capitals protected that the user had protected."""
    title = dialect.spelled(latex_writer.title(record.title, record.markup, dialect.proper_nouns(record.title)))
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

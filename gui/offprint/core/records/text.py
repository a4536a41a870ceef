"""Repair field values as they are read, and fold text for comparing."""

import re
import string
import unicodedata

from anyascii import anyascii

# UTF-8 read as Windows-1252 or Mac Roman. ftfy is slow, and would also take the "√π" of a title for damage.
_MOJIBAKE = re.compile(r"[Â-ÅÎÏÐÑ][\x80-\xbfŒ-™]|[áâ][\x80-\xbfŒ-™]{2}|√[©®º∂§°≠≥±ß]|‚Ä")
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_WORD_BYTES = (string.ascii_letters + string.digits).encode()
FOLD_TABLE = bytes(ord(chr(code).lower()) if code in _WORD_BYTES else 32 for code in range(256))
_YEAR = re.compile(r"(?<![0-9])[12][0-9]{3}(?![0-9])")
_ABBREVIATIONS = frozenset({"etc.", "al.", "Inc.", "Ltd.", "Jr."})
_DOTTED = re.compile(r"(?:(?<!\.)\.\.|(?<![^(/-])(?:[A-Za-z]\.|Ph\.){1,6}[A-Za-z])\.$")  # An ellipsis, or as in U.S.
_INITIALS_CUT_SHORT = re.compile(r"(?:[A-Z]\.)+[A-Z]")  # dblp's BibTeX drops the last period of U.S. too.
_PAGE_DASH = re.compile(r"\s*[-‐-―−]+\s*")
WORD = re.compile(r"[^\W\d_]{2,}")  # Of two letters or more.
SMALL_WORDS = frozenset(b"a an and are as at by for from in is of on or the to toward towards via with".split())
FUNCTION_WORDS = SMALL_WORDS | frozenset(  # These say nothing of a title's topic, though some are rare.
    b"""about across after against all almost also any be before behind better between beyond both but can cannot could
    do does don during each even every go good has have how i if into it its just less like make makes may meet meets
    more most much my need new no not only our out over s should so t than that their them there these they this through
    too under up upon use using versus very vs was we were what when where whether which while who why will within
    without yet you your""".split()
)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


_AWARD = re.compile(r" \((?:Awarded [^()]*|Best (?:Student )?Paper(?: Award)?!?)\)(?=\.?$)")  # No part of a title.


def clean(text: str) -> str:
    """One line with single spaces, composed accents, no control characters, and mojibake undone."""
    if not text.isascii():
        if _MOJIBAKE.search(text):
            import ftfy

            text = ftfy.fix_encoding(text)
        text = unicodedata.normalize("NFC", text)
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_CONTROLS.sub("", text).split())


def clean_each(texts: list[str]) -> list[str]:
    """`clean` each of many texts. One look at them all shows that those in ASCII need nothing, as is usual."""
    joined = f" {' '.join(filter(str.isascii, texts))} "
    if "  " in joined or not joined.isprintable():
        return list(map(clean, texts))
    return [text if text.isascii() else clean(text) for text in texts]


def clean_title(text: str) -> str:
    """A cleaned title, without the period that dblp ends it with. An ellipsis stays, and so does that of `U.S.`"""
    return finished_title(clean(text))


def finished_title(text: str) -> str:
    """`clean_title` for a text that is clean."""
    if len(text) > 4 and text[-1] == "." and text[-5:-1].isalpha():  # No abbreviation of ours has four letters.
        return text[:-1]
    if "(Award" in text or "(Best " in text:
        text = _AWARD.sub("", text)
    last_word = text.rpartition(" ")[2]
    if "." in last_word[:2] and _INITIALS_CUT_SHORT.fullmatch(last_word):
        return text + "."
    keeps_period = last_word in _ABBREVIATIONS or (last_word.count(".") > 1 and _DOTTED.search(last_word))
    return text[:-1].rstrip() if text.endswith(".") and not keeps_period else text


def clean_pages(text: str) -> str:
    """Pages with one plain hyphen in each range, as in `12-34`."""
    return text if text.replace("-", "", 1).isdigit() else _PAGE_DASH.sub("-", clean(text))


def year_in(text: str) -> int | None:
    found = _YEAR.search(text)
    return int(found[0]) if found else None


def month_in(text: str) -> int | None:
    """The month in `April`, `apr`, `4` or `--04`; of a span of months, the first."""
    text = text.strip(" -").lower()
    if text[:3] in MONTHS:
        return MONTHS.index(text[:3]) + 1
    return int(text) if re.fullmatch("0?[1-9]|1[0-2]", text) else None


def words(text: str) -> list[bytes]:
    """The words that search compares: ASCII, lower case, split at everything but letters and digits."""
    return (text if text.isascii() else anyascii(text)).encode().translate(FOLD_TABLE).split()


def fold(text: str) -> bytes:
    """The text without case, accents and punctuation, for comparing."""
    return b" ".join(words(text))

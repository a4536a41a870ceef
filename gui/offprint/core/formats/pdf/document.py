"""Open a PDF with pdfium and read its references. pdfium is not thread-safe, so this runs in a process of its own."""

import re
from functools import cache

import pypdfium2
from pypdfium2 import raw

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats.pdf.glyphs import Run, runs_of
from offprint.core.formats.pdf.lines import Line, body_lines
from offprint.core.formats.pdf.sections import headed_sections, unheaded_sections
from offprint.core.formats.pdf.splitting import Entry, entries_of
from offprint.core.formats.text.printed_references import Reference, joined, with_authors_repeated, words_of

_CITED_ON = re.compile(
    r"(?i) ?[(\[]?(?:\b(?:cited|cit\.) on (?:pages?|pp?\.)|→ ?(?:pages?|pp?\.)|↑) ?[0-9](?:[0-9,–. ]|and)*+[)\]]?\.?$"
)
_BARE_PAGES = re.compile(r"(?<!,) [0-9]{1,3}(?:(?:, |–|,? and )[0-9]{1,3})*+$")
_SPACED_LINK = re.compile(  # biblatex stretches a link by setting its punctuation apart.
    r"(?:https?(?= ?: ?/)|\b10(?= ?\. ?[0-9]{4}))"
    r"(?:[^ ]| (?=[-/.:_=?&#)])|(?<= [-/.:_=?&#()]) (?!(?i:url|isbn):)| (?=\( ))*+"
)
# TeX's first fonts have no underscore: it is drawn as a rule, or comes out as a dot.
_CHAPTER_DOI = re.compile(r"(\b10\.[0-9]{4}/(?:97[89]-)?[0-9]-[0-9]+-[0-9]+-[0-9X])\\?[ ˙](?=[0-9]{1,3}\b)")
_FEWEST_LETTERS = 40  # On a page with text. A scan may have a stamp or a page number.


def references_in(data: bytes, name: str) -> list[Reference]:
    """The references of every list in a PDF, which messages call `name`."""
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > limits.PDF_PAGES:
                raise OffprintError(f"{name} has {len(document):,} pages; a PDF may have at most {limits.PDF_PAGES:,}.")
            texts = [_text(document, page) for page in range(len(document))]
            entries = _entries(document, texts)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise OffprintError(f"{name} is encrypted. Save a copy without the password, and open that.") from None
        raise OffprintError(f"{name} is damaged, or is not a PDF. Download or make it again.") from None
    if not entries:
        raise OffprintError(_why_none(texts, name))
    if len(entries) > limits.RESOLVED_REFERENCES:
        raise OffprintError(f"A list may have at most {limits.RESOLVED_REFERENCES:,} references.")
    words = words_of(re.sub(r"\b\w*+[\x02\ufffe]\w*", "", " ".join(texts)))  # Without those that are broken.
    return _references(entries, words, len(texts))


def _text(document: pypdfium2.PdfDocument, number: int) -> str:
    page = document[number]
    text: str = page.get_textpage().get_text_range()
    page.close()
    return text


def _entries(document: pypdfium2.PdfDocument, texts: list[str]) -> list[Entry]:
    """The entries of every list. Only the pages around a list are laid out, since that takes most of the time."""

    @cache
    def runs(number: int) -> list[Run]:
        page = document[number]
        found = runs_of(page.get_textpage())
        page.close()
        return found

    @cache
    def lines(page: int) -> list[Line]:
        near = [other for other in range(page - 2, page + 3) if other != page and 0 <= other < len(texts)]
        return body_lines(runs(page), [runs(other) for other in near], page + 1)

    entries = [entry for section in headed_sections(texts, lines) for entry in entries_of(section)]
    return entries or min(filter(None, map(entries_of, unheaded_sections(texts, lines))), key=_rank, default=[])


def _rank(entries: list[Entry]) -> tuple[int, int]:
    """The longest list first, and of equally long ones the shortest in lines: the other began at a citation."""
    return -len({entry.label for entry in entries if entry.label}), sum(len(entry.lines) for entry in entries)


def _why_none(texts: list[str], name: str) -> str:
    blank = sum(len(text.strip()) < _FEWEST_LETTERS for text in texts)
    if not any(map(str.strip, texts)) or blank == len(texts) > 1:
        return f"{name} has no text; it seems to be scanned. Run text recognition (OCR) on it, or paste its references."
    scanned = f" {blank} of its {len(texts)} pages have no text, and may be scanned." if 0 < blank < len(texts) else ""
    return f"No references were found in {name}.{scanned} If it has some, paste them as text."


def _references(entries: list[Entry], words: set[str], pages: int) -> list[Reference]:
    """The entries as text, without the pages on which they are cited."""
    texts = [
        _CITED_ON.sub("", _with_links_closed(joined((line.text for line in entry.lines), words))) for entry in entries
    ]
    shortened = [_without_page_numbers(text, pages) for text in texts]
    if 2 * sum(short != text for short, text in zip(shortened, texts, strict=True)) > len(texts):
        texts = shortened
    texts = [f"—{text}" if text.startswith(", ") else text for text in texts]  # The dash is drawn as a rule.
    return with_authors_repeated(
        Reference(text, entry.label, entry.lines[0].page, is_unread=entry.is_unread)
        for text, entry in zip(texts, entries, strict=True)
    )


def _with_links_closed(text: str) -> str:
    text = _SPACED_LINK.sub(lambda link: link[0].replace(" ", ""), text)
    return _CHAPTER_DOI.sub(r"\1_", text)


def _without_page_numbers(text: str, pages: int) -> str:
    """The text without the numbers that end it, if they can be pages of a paper that has so many."""
    ending = _BARE_PAGES.search(text)
    is_in_paper = ending and all(int(number) <= pages for number in re.findall("[0-9]+", ending[0]))
    return text[: ending.start()] if ending and is_in_paper else text

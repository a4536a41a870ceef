"""Gather the characters of a page into runs of text, each with its place."""

import ctypes
import re
import unicodedata
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_HYPHENS = "\x02\xad\u2010\u2011\ufffe"  # pdfium gives the first or the last for a hyphen that ends a line.
_SPELLED_OUT = str.maketrans(
    dict.fromkeys(_HYPHENS, "-")
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
    # Bitmap fonts name no characters, so TeX's own codes come through.
    | dict(zip("\x10\x11\x15\x16\x1b\x1c\x1d\x1e\x1f", [*"“”–—", "ff", "fi", "fl", "ffi", "ffl"], strict=True))
)
_WIDE_GAP = 0.7  # In ems, as are the next two. It ends a run.
_SURE_SPACE = 0.25
_THIN_SPACE = 0.12


class Run(NamedTuple):
    """Text on one baseline, with no wide gap in it. Measures are in points, and `y` grows downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    is_marked: bool = False  # Whether it begins with a raised mark, as a footnote does.


def runs_of(page: pypdfium2.PdfTextPage) -> list[Run]:
    """The upright text of a page, in the order in which it is drawn."""
    groups: list[list[Run]] = []
    for glyph in _with_accents_composed(_glyphs(page)):
        if groups and _adjoins(groups[-1][-1], glyph):
            groups[-1].append(glyph)
        else:
            groups.append([glyph])
    return [_run(group) for group in groups]


def _glyphs(page: pypdfium2.PdfTextPage) -> list[Run]:
    """A run for each character. Its text begins with a space if pdfium sees one before it."""
    glyphs = []
    handle, box, matrix = page.raw, raw.FS_RECTF(), raw.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    space = ""
    for index in range(page.count_chars()):
        letter = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF)).translate(_SPELLED_OUT)
        if letter.isspace():
            space = " "
            continue
        raw.FPDFText_GetMatrix(handle, index, matrix)
        if abs(matrix.b) < 0.1 * matrix.a:  # Stamps and watermarks are set at an angle.
            raw.FPDFText_GetLooseCharBox(handle, index, box)
            raw.FPDFText_GetCharOrigin(handle, index, x, y)
            size = abs(raw.FPDFText_GetFontSize(handle, index) * matrix.d)
            glyphs.append(Run(space + letter, x.value, box.right, -y.value, size if size > 2 else box.top - box.bottom))
        space = ""
    return glyphs


def _with_accents_composed(glyphs: list[Run]) -> list[Run]:
    """The glyphs, with each accent that is drawn by itself put on the letter under it."""
    for place, accent in enumerate(glyphs):
        if accent.text[-1] not in _ACCENTS:
            continue
        middle = (accent.left + accent.right) / 2
        for near in sorted(range(max(place - 150, 0), min(place + 4, len(glyphs))), key=lambda n: abs(n - place)):
            letter = glyphs[near]
            is_under = letter.left < middle < letter.right and abs(letter.y - accent.y) < letter.size / 2
            if is_under and letter.text[-1].isalpha() and letter.text[-1] not in _ACCENTS:
                glyphs[near] = letter._replace(text=letter.text.replace("ı", "i") + _ACCENTS[accent.text[-1]])
                glyphs[place] = accent._replace(text=" ")
                break
    composed: list[Run] = []
    follows_accent = False
    for glyph in glyphs:
        if glyph.text != " ":
            if follows_accent and composed:  # An accent misleads pdfium about spaces.
                is_apart = glyph.left - composed[-1].right > _THIN_SPACE * glyph.size
                glyph = glyph._replace(text=" " * is_apart + glyph.text.lstrip())
            composed.append(glyph)
        follows_accent = glyph.text == " "
    return composed


def _adjoins(last: Run, glyph: Run) -> bool:
    size = max(last.size, glyph.size)
    return abs(glyph.y - last.y) < 0.6 * size and last.left - size / 2 < glyph.left < last.right + _WIDE_GAP * min(
        last.size, glyph.size
    )


def _run(glyphs: list[Run]) -> Run:
    first = glyphs[0]
    largest = max([glyph for glyph in glyphs if glyph.text[-1].isalnum()] or glyphs, key=lambda glyph: glyph.size)
    text = ""
    for before, glyph in zip([first, *glyphs], glyphs, strict=False):
        is_mark_over = before.y == first.y < glyph.y - glyph.size / 5 and text.strip().isdigit()
        text += " " * (is_mark_over or glyph.left - before.right > _SURE_SPACE * glyph.size) + glyph.text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = unicodedata.normalize("NFC", " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", "", text).split()))
    text = re.sub(r"(?<=/) ?[˜∼] ?", "~", text)
    return Run(text, first.left, glyphs[-1].right, largest.y, largest.size, first.y < largest.y - largest.size / 5)

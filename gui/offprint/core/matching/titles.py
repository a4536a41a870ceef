"""Whether the title that a reference states is that of a record."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from enum import IntEnum

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from offprint.core.matching.tokens import Token, squeezed, tokens

SIMILAR_LETTERS = 80  # Of 100, by rapidfuzz's measure.
_SHORTEST_MISTYPED = 5  # Letters.
_LABELS = (
    "position(?: paper)?|brief announcement|poster(?: abstract)?|demo(?:nstration)?(?: abstract)?|short paper"
    "|(?:extended|student) abstract|abstract|invited (?:paper|talk)|keynote|work[- ]in[- ]progress|tool paper"
)
_LABEL = re.compile(rf"^(?:{_LABELS})\s?[:.-]\s|\s(?:\((?:{_LABELS})\)|- (?:{_LABELS}))$|: (?:{_LABELS})$", re.I)
_RECURRING = re.compile(
    r"(?i)(?:guest )?(?:editorial|preface|foreword|introduction|front matter|book reviews?|errat(?:um|a))\W*$"
    r"|(?:a )?(?:message|letter|note|welcome) from |from the (?:guest )?(?:editor|chair|president)"
    r"|(?:guest )?(?:editor|chair|president)\S{0,3} (?:message|note|introduction|letter|column|corner|welcome)\W*$"
)
_BRITISH = [
    (re.compile(r"(?<=\w{3}[iy])s(?=(?:e[dsr]?|ers|ing|ations?|able)$)"), "z"),
    (re.compile(r"(?<=\w{3})our"), "or"),
]
_BRITISH += [(re.compile(r"(?<=\w{3}e)ll(?=ed$|ing$)"), "l")]


class TitleFit(IntEnum):
    """How a stated title compares with a record's. A greater value is a better fit."""

    DIFFERENT = 0
    SIMILAR = 1  # Worth showing to a person, but words differ.
    MISTYPED = 2
    RELABELLED = 3  # The same but for a label such as "Position:".
    SAME = 4


def title_fit(stated_title: str, title: str, is_word: Callable[[str], bool] = bool) -> TitleFit:
    """How a stated title compares with a known one. Without `is_word` to tell real words, nothing is a typo."""
    if stated_title == title != "" or squeezed(tokens(stated_title)) == squeezed(tokens(title)) != "":
        return TitleFit.SAME
    stated, known = tokens(without_label(stated_title)), tokens(without_label(title))
    if not stated or not known:
        return TitleFit.DIFFERENT
    shorter, longer = sorted((squeezed(stated), squeezed(known)), key=len)
    if shorter == longer:
        return TitleFit.RELABELLED
    if fuzz.ratio(shorter, longer) >= SIMILAR_LETTERS:
        return TitleFit.MISTYPED if same_but_for_typos(stated, known, is_word) else TitleFit.SIMILAR
    is_part = min(len(stated), len(known)) > 1 and (longer.startswith(shorter) or longer.endswith(shorter))
    return TitleFit.SIMILAR if is_part else TitleFit.DIFFERENT


def without_label(title: str) -> str:
    return _LABEL.sub("", title)


def is_recurring(title: str) -> bool:
    """Whether the same people may use this title in issue after issue, as they do "Editorial"."""
    return bool(_RECURRING.match(title))


def same_but_for_typos(typed: Sequence[Token], title: Sequence[Token], is_word: Callable[[str], bool]) -> bool:
    """Whether the words are the same apart from a typo or two. `is_word` tells a real word, which is no typo."""
    typos = 0
    matcher = SequenceMatcher(None, [token.text for token in typed], [token.text for token in title], autojunk=False)
    for _, start, end, title_start, title_end in matcher.get_opcodes():
        written, meant = typed[start:end], title[title_start:title_end]
        if squeezed(written) == squeezed(meant):
            continue
        if len(written) != len(meant):
            return False
        for word, title_word in zip(written, meant, strict=True):
            if _american(word.text) != _american(title_word.text):
                if not _is_typo(word.text, title_word, is_word) or is_word(word.text):
                    return False
                typos += 1
    return typos <= 1 + len(title) // 8


def nearly_same_title(stated: str, title: str) -> bool:
    """Whether one letter is off, in any word, or the subtitle is left out. Another work's title may be as near."""
    letters, title_letters = squeezed(tokens(stated)), squeezed(tokens(title))
    main_title = re.split(r"[:,?(]|\s-\s", title)[0]
    return letters == squeezed(tokens(main_title)) or OSA.distance(letters, title_letters, score_cutoff=1) <= 1


def _american(word: str) -> str:
    for british, american in _BRITISH:
        word = british.sub(american, word)
    return word


def _is_typo(word: str, meant: Token, is_word: Callable[[str], bool]) -> bool:
    """One slip inside a plain word. A first letter, a digit or a letter of a name such as LLaVA changes the meaning."""
    is_plain = word.isalpha() and meant.text.isalpha() and meant.written[1:].islower()
    if not is_plain or word[0] != meant.text[0]:
        return False
    if len(meant.text) < _SHORTEST_MISTYPED and (len(meant.text) < 3 or not is_word(meant.text)):
        return False  # A short word that no other title has is a name.
    return word not in (f"a{meant.text}", meant.text[1:]) and OSA.distance(word, meant.text, score_cutoff=1) == 1

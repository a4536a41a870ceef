"""Read a reference in the light of one record: what does it say for or against being that record?

Free text is never parsed by itself, since styles are too many. The record's title is looked for in it, and what
is left around the title is searched for the record's people, venue and year.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from anyascii import anyascii
from rapidfuzz import fuzz

from offprint.core.formats.latex.reader import to_text
from offprint.core.formats.text.rich_text import without_entities
from offprint.core.matching.names_in_text import (
    PUBLISHING,
    begins_with_initials,
    is_explained,
    name_words,
    names_mostly_others,
    people_in,
)
from offprint.core.matching.people import NameWords, people_agree
from offprint.core.matching.references import ET_AL, YEAR, Reference, identifiers_in, without_links
from offprint.core.matching.titles import (
    SIMILAR_LETTERS,
    TitleFit,
    nearly_same_title,
    same_but_for_typos,
    title_fit,
    without_label,
)
from offprint.core.matching.tokens import Token, squeezed, texts, tokens, without_loose_accents
from offprint.core.matching.venues import venue_words
from offprint.core.records.model import Publication
from offprint.core.records.text import words as search_words

IsWord = Callable[[str], bool]

_MOST_PEOPLE = 100  # Of a record's, who are looked for in a text.
_KINDS = {
    "phdthesis": re.compile(r"\b(?:ph ?d (?:thesis|diss)|doctoral|dissertation|habilitation)"),
    "mastersthesis": re.compile(r"\bthesis\b"),
    "patent": re.compile(r"\bpatent (?:no|app|application|[a-z]{0,2} ?[0-9]+)\b"),
    "software": re.compile(r"\bcomputer software\b(?! (?:and|appl|eng))|\b(?:r|python) package\b"),
    "techreport": re.compile(r"\btech(?:nical)? rep(?:ort)?\b"),
    "preprint": re.compile(r"\b(?:arxiv|corr|preprint)\b"),
}
OF_BOOKS = re.compile(
    r"\b(?:press|verlag|publish(?:ers?|ing)|publications|books|isbn|edition|edn|(?:[0-9]+(?:st|nd|rd|th)|rev) ed"
    r"|springer|wiley|elsevier|addison wesley|prentice hall|mcgraw hill|morgan (?:kaufmann?|(?:and )?claypool)|reilly"
    r"|pearson|routledge|crc|chapman (?:and )?hall|kluwer|birkhauser|gruyter|dover|manning|packt|apress|freeman"
    r"|(?:world|athena) scientific|north holland|cengage|taylor (?:and )?francis)\b"
)
# Words beside a title that make it another work's: one that is about the first, or carries it on.
_BEFORE_OTHERS_TITLE = re.compile(
    r"(?:to|on|of|for|about|revisiting|reproducing|replicating|errat(?:um|a)|corrigend(?:um|a)|corrections?|addendum)"
)
_AFTER_OTHERS_TITLE = re.compile(
    r"(?:part (?:[ivx]+|[0-9]+|one|two|three)|ii|iii|iv|revisited|reloaded|errat(?:um|a)|corrigend(?:um|a)|addendum"
    r"|corrections?|rejoinder|(?:a )?(?:reply|comment)|supplementary materials?)"
)
_LATEX = re.compile(r"\\(?:newblock|emph|em|textit|it)\b|\{\\\W|\$\\[a-z]")  # As in a .bbl file.
_SPACED_PAGES = re.compile(r"(?<=\bpp\. )(?:[0-9]{2,3} [0-9]{3}|[0-9]{4})[-–]+[0-9]{2,3} [0-9]{3}\b")  # IEEE's 10 211.
_BROKEN_WORD = re.compile(r"(?<=[a-z])- (?=[a-z])")
_PUNCTUATION = re.compile(r"[^\w\s'’-]|\s-+\s")
_MOST_PHRASES = 8  # In one title.
_TITLE_LIKE = 5  # So many unexplained words in a row are a title, not a name.
_PAGES = re.compile(r"(?<![\w.-])([0-9]{1,6})\s?[-–—]{1,2}\s?[0-9]{1,6}(?![\w-])")


@dataclass(frozen=True)
class Reading:
    """What a reference says, set beside one record."""

    title: TitleFit | None  # None if the reference states none.
    people: bool | None  # Whether they agree; None if it names nobody.
    years: Sequence[int]  # Free text may hold several.
    venue: Sequence[Token]  # The words that may name a venue.
    kind: str
    first_page: str


class Structured:
    """A reference with known fields."""

    def __init__(self, reference: Reference, is_word: IsWord) -> None:
        self.identifiers = self._reference = reference
        self._is_word = is_word
        self.possible_titles = [search_words(without_entities(reference.title))]
        names = [NameWords.of(signature).family[-1] for signature in reference.people[:4]]
        self.search_text = " ".join([reference.title, *names, str(reference.year or "")])

    def reading(self, record: Publication) -> Reading:
        reference = self._reference
        people = None
        if reference.people:
            fewest = 2 if reference.et_al and not record.partial else 1
            people = len(record.creators) >= fewest and people_agree(reference.people[:_MOST_PEOPLE], record)
        kind = reference.kind
        if kind in ("", "misc", "article") and _KINDS["preprint"].search(reference.venue.lower()):
            kind = "preprint"
        return Reading(
            self._corroborated_title_fit(record) if reference.title else None,
            people,
            [reference.year] if reference.year else [],
            tokens(reference.venue),
            kind,
            re.split(r"[-–:]", reference.pages)[0].strip(),
        )

    def _corroborated_title_fit(self, record: Publication) -> TitleFit:
        """Where an identifier or the range of pages is the record's, a near title is no other work's."""
        reference = self._reference
        fit = title_fit(reference.title, record.title, self._is_word)
        same_doi = reference.doi and reference.doi.lower() == record.doi.lower()
        same_pages = "-" in reference.pages and reference.pages == record.pages and not record.pages.startswith("1-")
        is_corroborated = reference.key == record.key or same_doi or same_pages
        if fit < TitleFit.MISTYPED and is_corroborated and nearly_same_title(reference.title, record.title):
            return TitleFit.MISTYPED
        return fit


class FreeText:
    """A reference as it was pasted, in any style."""

    def __init__(self, text: str, is_word: IsWord) -> None:
        self.text = text
        self.identifiers = identifiers_in(text)
        self._is_word = is_word
        plain = without_entities(without_links(text))
        if _LATEX.search(plain):
            plain = to_text(plain.replace("\\newblock", ""))
        plain = _SPACED_PAGES.sub(lambda pages: pages[0].replace(" ", ""), plain)
        self.search_text = _BROKEN_WORD.sub("", plain)
        self.possible_titles = _runs_of_phrases(plain)
        self.plain = without_loose_accents(ET_AL.sub("and others.", plain))  # On one line, and with no links.
        self._tokens = tokens(self.plain)
        self._squeezed = squeezed(self._tokens)
        self._edges = [0, *accumulate(len(token.text) for token in self._tokens)]  # Of the words, in `_squeezed`.
        pages = _PAGES.search(plain)
        self._first_page = pages[1] if pages else ""

    def reading(self, record: Publication) -> Reading:
        """What the text says if the words that are most like the record's title are its title."""
        people = [NameWords.of(signature) for signature in record.creators[:_MOST_PEOPLE]]
        names = name_words(people)
        known = names | (venue_words(record) - set(texts(record.title)))
        fit, start, end = self._find_title(record.title)
        if fit > TitleFit.SIMILAR and not self._stands_apart(start, end, people, known):
            fit = TitleFit.SIMILAR
        rest = self._tokens[:start] + self._tokens[end:]
        if start < end < len(self._tokens):  # What stood on the two sides of the title must not run together.
            rest[start] = rest[start]._replace(before="; ")
        others = [token for token in rest if token.text not in names]
        unexplained = [token for token in others if not is_explained(token, known)]
        rest_text = " ".join(token.text for token in rest)
        agree = people_in(rest, people, bool(unexplained))
        if agree and names_mostly_others(self._tokens[:start], people, known):
            agree = False
        return Reading(
            None if fit == TitleFit.DIFFERENT and not unexplained else fit,
            agree,
            _years_in(rest),
            [token for token in others if len(token.text) > 1 and not token.text.isdigit()],
            kind_in(rest_text),
            self._first_page,
        )

    def title_span(self, record: Publication) -> tuple[int, int] | None:
        """Where in `plain` the record's title stands, whole and with a typo at most. Empty if there is no title."""
        fit = self.reading(record).title
        if fit is None:
            return 0, 0
        if fit < TitleFit.MISTYPED:
            return None
        _, first, last = self._find_title(record.title)
        ends = list(accumulate(len(token.before) + len(token.written) for token in self._tokens))
        letter_ends = list(accumulate(len(anyascii(letter)) for letter in self.plain))
        start = bisect_right(letter_ends, ends[first] - len(self._tokens[first].written))
        end = bisect_left(letter_ends, ends[last - 1]) + 1
        return start, end + (self.plain[start:end].count("(") > self.plain[start:end].count(")"))

    def _find_title(self, title: str) -> tuple[TitleFit, int, int]:
        """How well the title stands in the text, and from which word to which."""
        whole, unlabelled = tokens(title), without_label(title)
        bare = whole if unlabelled == title else tokens(unlabelled)
        for fit, words in ((TitleFit.SAME, whole), (TitleFit.RELABELLED, bare)):
            letters = squeezed(words)
            for found in re.finditer(re.escape(letters), self._squeezed) if words and letters in self._squeezed else ():
                if found.start() in self._edges and found.end() in self._edges:
                    return fit, self._edges.index(found.start()), self._edges.index(found.end())
        alignment = fuzz.partial_ratio_alignment(squeezed(bare), self._squeezed, score_cutoff=SIMILAR_LETTERS)
        if not alignment or len(bare) < 2 or len(self._tokens) < 2:
            return TitleFit.DIFFERENT, 0, 0
        start, end = self._nearest_edge(alignment.dest_start), self._nearest_edge(alignment.dest_end)
        for first, last in ((start, end), (start - 1, end), (start, end + 1), (start + 1, end), (start, end - 1)):
            if first >= 0 and same_but_for_typos(self._tokens[first:last], bare, self._is_word):
                return TitleFit.MISTYPED, first, min(last, len(self._tokens))
        return TitleFit.SIMILAR, start, end

    def _nearest_edge(self, offset: int) -> int:
        return min(range(len(self._edges)), key=lambda place: abs(self._edges[place] - offset))

    def _stands_apart(self, start: int, end: int, people: Sequence[NameWords], known: set[str]) -> bool:
        """Whether these words are a whole title, and not part of a longer one."""
        words, names = self._tokens, name_words(people)
        begins = start == 0 or _is_border(words[start].before, _phrase_before(words, start), names, known)
        ends = end == len(words) or _is_border(words[end].before, _phrase_after(words, end), names, known)
        if _follows_a_title(words[:start], names) or _is_in_others_title(words, start, end, names):
            return False
        return begins and (ends or begins_with_initials(words[end : end + 4], people))


def kind_in(words: str) -> str:
    """The kind of work that some words in lower case speak of, such as `phdthesis`; empty if they name none."""
    return next((kind for kind, signs in _KINDS.items() if signs.search(words)), "")


def _runs_of_phrases(text: str) -> list[list[bytes]]:
    """The words of each stretch of the text that begins and ends at punctuation."""
    phrases = [words for phrase in _PUNCTUATION.split(text) if (words := search_words(phrase))]
    runs: list[list[bytes]] = []
    for first in range(len(phrases)):
        runs += accumulate(phrases[first : first + _MOST_PHRASES])
    return runs


def _follows_a_title(before: Sequence[Token], known: set[str]) -> bool:
    """Whether the words before a title hold another, as those of a chapter do before the title of its book."""
    run = 0
    for place, token in enumerate(before):
        if _is_pause(token.before):
            run = 0
            if place and token.written == "In" and "in" not in known:
                return True
        run += not is_explained(token, known)
        if run >= _TITLE_LIKE:
            return True
    return False


def _is_in_others_title(words: Sequence[Token], start: int, end: int, names: set[str]) -> bool:
    """Whether a title is quoted in that of a correction or comment, or is followed by the likes of "Part II"."""
    before = words[start - 1].text if start else ""
    after = " ".join(token.text for token in _phrase_after(words, end))
    is_initials = start > 0 and len(before) == 2 and words[start - 1].written.isupper()
    is_quoted = before not in names and not is_initials and _BEFORE_OTHERS_TITLE.fullmatch(before)
    return bool(is_quoted or (after not in names and _AFTER_OTHERS_TITLE.fullmatch(after)))


def _is_pause(gap: str) -> bool:
    return gap.strip() not in ("", "'") and gap not in ("-", "- ", "/")


def _phrase_before(words: Sequence[Token], end: int) -> list[Token]:
    """The words from `end` back to the last punctuation, the nearest first."""
    start = end - 1
    while start > 0 and not _is_pause(words[start].before):
        start -= 1
    return list(reversed(words[start:end]))


def _phrase_after(words: Sequence[Token], start: int) -> list[Token]:
    """The words from `start` to the next punctuation."""
    end = start + 1
    while end < len(words) and not _is_pause(words[end].before):
        end += 1
    return list(words[start:end])


def _is_border(gap: str, phrase: Sequence[Token], names: set[str], known: set[str]) -> bool:
    """Whether a title ends at this gap, beyond which stands `phrase`, with its nearest word first."""
    if ":" not in gap and re.search(r'\.\s|\."|"|[\[\]*|;]|\(', gap):
        return True
    nearest = phrase[0].text
    if nearest in names or nearest == "others" or YEAR.fullmatch(nearest):
        return True
    if not _is_pause(gap):
        return gap == " " and len(phrase) > 1 and nearest == "by" and any(token.text in names for token in phrase)
    if all(is_explained(token, known) for token in phrase) or any(token.text in names for token in phrase):
        return True
    if ":" in gap or "-" in gap:  # A subtitle may be a single word.
        return any(YEAR.fullmatch(token.text) for token in phrase) and len(phrase) <= 3
    is_name_or_acronym = len(phrase) <= 2 and all(token.written[0].isupper() for token in phrase)
    return is_name_or_acronym or any(token.text in PUBLISHING - {"in"} or token.text.isdigit() for token in phrase)


def _years_in(words: Sequence[Token]) -> list[int]:
    """The numbers that may be years: not those of a range of pages."""
    years = []
    for place, token in enumerate(words):
        year = None if token.text.isalpha() else re.fullmatch(rf"[a-z]*({YEAR.pattern})", token.text)
        if not year:
            continue
        following = words[place + 1 : place + 2]
        begins_range = any(after.text.isdigit() and len(after.text) > 2 and "-" in after.before for after in following)
        ends_range = place > 0 and "-" in token.before and words[place - 1].text.isdigit()
        if not begins_range and not ends_range:
            years.append(int(year[1][:4]))
    return years

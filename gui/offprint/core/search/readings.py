"""Read a reference in the light of one record: what does it say for or against being that record?

Free text is never parsed by itself, since styles are too many. The record's title is looked for in it, and what
is left around the title is searched for the record's people, venue and year.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from rapidfuzz import fuzz

from offprint.core.records.model import Publication
from offprint.core.search import agreement
from offprint.core.search.agreement import Person, TitleFit, Token, squeezed, tokens, without_label
from offprint.core.search.references import ET_AL, YEAR, Reference, identifiers_in, without_links

IsWord = Callable[[str], bool]

_SIMILAR = 80  # Of 100, by rapidfuzz's measure.
_MOST_PEOPLE = 100  # Of a record's, who are looked for in a text.
_JOINING = frozenset({"and", "by", "others", "with", "jr"})
_PUBLISHING = frozenset(
    [
        "in",
        "proc",
        "proceedings",
        "journal",
        "conference",
        "conf",
        "symposium",
        "workshop",
        "transactions",
        "trans",
        "advances",
        "arxiv",
        "corr",
        "preprint",
        "ieee",
        "acm",
        "springer",
        "vol",
        "volume",
        "no",
        "pp",
        "pages",
        "doi",
        "url",
        "pdf",
        "paper",
        "code",
        "link",
        "online",
        "available",
    ]
)
_KINDS = {
    "phdthesis": re.compile(r"\b(?:ph ?d (?:thesis|diss)|doctoral|dissertation|habilitation)"),
    "mastersthesis": re.compile(r"\b(?:master|msc|m s|m sc|bachelor|diploma)(?: ?s)? thesis"),
    "techreport": re.compile(r"\btech(?:nical)? rep(?:ort)?\b"),
    "preprint": re.compile(r"\b(?:arxiv|corr|preprint)\b"),
}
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
        self.title_text = reference.title
        names = [Person.of(signature).family[-1] for signature in reference.people[:4]]
        self.search_text = " ".join([reference.title, *names, str(reference.year or "")])

    def reading(self, record: Publication) -> Reading:
        reference = self._reference
        people = None
        if reference.people:
            people = bool(record.creators) and agreement.people_agree(reference.people[:_MOST_PEOPLE], record)
        kind = reference.kind
        if kind in ("", "misc", "article") and _KINDS["preprint"].search(reference.venue.lower()):
            kind = "preprint"
        return Reading(
            self._title_fit(record.title) if reference.title else None,
            people,
            [reference.year] if reference.year else [],
            tokens(reference.venue),
            kind,
            re.split(r"[-–:]", reference.pages)[0].strip(),
        )

    def _title_fit(self, title: str) -> TitleFit:
        if squeezed(tokens(self._reference.title)) == squeezed(tokens(title)) != "":
            return TitleFit.SAME
        stated, known = tokens(without_label(self._reference.title)), tokens(without_label(title))
        if not stated or not known:
            return TitleFit.DIFFERENT
        shorter, longer = sorted((squeezed(stated), squeezed(known)), key=len)
        if shorter == longer:
            return TitleFit.RELABELLED
        if fuzz.ratio(shorter, longer) >= _SIMILAR:
            return TitleFit.MISTYPED if agreement.same_but_for_typos(stated, known, self._is_word) else TitleFit.SIMILAR
        is_part = min(len(stated), len(known)) > 1 and (longer.startswith(shorter) or longer.endswith(shorter))
        return TitleFit.SIMILAR if is_part else TitleFit.DIFFERENT


class FreeText:
    """A reference as it was pasted, in any style."""

    def __init__(self, text: str, is_word: IsWord) -> None:
        self.identifiers = identifiers_in(text)
        self._is_word = is_word
        plain = without_links(text)
        self.title_text = self.search_text = re.sub(r"(?<=[a-z])- (?=[a-z])", "", plain)
        self._tokens = tokens(ET_AL.sub("and others.", plain))
        self._squeezed = squeezed(self._tokens)
        self._edges = [0, *accumulate(len(token.text) for token in self._tokens)]  # Of the words, in `_squeezed`.
        pages = _PAGES.search(plain)
        self._first_page = pages[1] if pages else ""

    def reading(self, record: Publication) -> Reading:
        people = [Person.of(signature) for signature in record.creators[:_MOST_PEOPLE]]
        names = _name_words(people)
        known = names | agreement.venue_words(record) - set(agreement.texts(record.title))
        fit, start, end = self._find_title(record.title)
        if fit > TitleFit.SIMILAR and not self._stands_apart(start, end, people, known):
            fit = TitleFit.SIMILAR
        after = [token._replace(before=". ") for token in self._tokens[end : end + 1]] + self._tokens[end + 1 :]
        rest = self._tokens[:start] + after if end else self._tokens
        others = [token for token in rest if token.text not in names]
        unexplained = [token for token in others if not _is_explained(token, known)]
        rest_text = " ".join(token.text for token in rest)
        return Reading(
            None if fit == TitleFit.DIFFERENT and not unexplained else fit,
            _people_in(rest, people, bool(unexplained)),
            _years_in(rest),
            [token for token in others if len(token.text) > 1 and not token.text.isdigit()],
            next((kind for kind, words in _KINDS.items() if words.search(rest_text)), ""),
            self._first_page,
        )

    def _find_title(self, title: str) -> tuple[TitleFit, int, int]:
        """How well the title stands in the text, and from which word to which."""
        whole, bare = tokens(title), tokens(without_label(title))
        for fit, words in ((TitleFit.SAME, whole), (TitleFit.RELABELLED, bare)):
            for found in re.finditer(re.escape(squeezed(words)), self._squeezed) if words else ():
                if found.start() in self._edges and found.end() in self._edges:
                    return fit, self._edges.index(found.start()), self._edges.index(found.end())
        alignment = fuzz.partial_ratio_alignment(squeezed(bare), self._squeezed, score_cutoff=_SIMILAR)
        if not alignment or len(bare) < 2 or len(self._tokens) < 2:
            return TitleFit.DIFFERENT, 0, 0
        start, end = self._nearest_edge(alignment.dest_start), self._nearest_edge(alignment.dest_end)
        for first, last in ((start, end), (start - 1, end), (start, end + 1), (start + 1, end), (start, end - 1)):
            if first >= 0 and agreement.same_but_for_typos(self._tokens[first:last], bare, self._is_word):
                return TitleFit.MISTYPED, first, min(last, len(self._tokens))
        return TitleFit.SIMILAR, start, end

    def _nearest_edge(self, offset: int) -> int:
        return min(range(len(self._edges)), key=lambda place: abs(self._edges[place] - offset))

    def _stands_apart(self, start: int, end: int, people: Sequence[Person], known: set[str]) -> bool:
        """Whether these words are a whole title, and not part of a longer one."""
        words, names = self._tokens, _name_words(people)
        begins = start == 0 or _is_border(words[start].before, _phrase_before(words, start), names, known)
        ends = end == len(words) or _is_border(words[end].before, _phrase_after(words, end), names, known)
        return begins and (ends or _begins_with_initials(words[end : end + 4], people))


def _name_words(people: Sequence[Person]) -> set[str]:
    return {word for person in people for word in person.words if len(word) > 1}


def _begins_with_initials(words: Sequence[Token], people: Sequence[Person]) -> bool:
    """Whether the words begin with the first person's initials and family name, as in "TN Kipf"."""
    initials = list(takewhile(lambda token: len(token.text) <= 3 and token.written.isupper(), words))
    if not people or not initials or len(initials) == len(words):
        return False
    is_family = words[len(initials)].text in people[0].words
    return is_family and agreement.given_names_agree(list(squeezed(initials)), people[0].given)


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
    if all(_is_explained(token, known) for token in phrase) or any(token.text in names for token in phrase):
        return True
    if ":" in gap or "-" in gap:  # A subtitle may be a single word.
        return any(YEAR.fullmatch(token.text) for token in phrase) and len(phrase) <= 3
    is_name_or_acronym = len(phrase) <= 2 and all(token.written[0].isupper() for token in phrase)
    return is_name_or_acronym or any(token.text in _PUBLISHING - {"in"} or token.text.isdigit() for token in phrase)


def _is_explained(token: Token, known: set[str]) -> bool:
    """Whether a word is an initial, a number, a part of any reference, or one of the record's `known` words."""
    word = token.text
    is_initials = len(word) == 1 or (len(word) == 2 and token.written.isupper())
    return is_initials or word[0].isdigit() or word in known or word in _JOINING or word in _PUBLISHING


def _years_in(words: Sequence[Token]) -> list[int]:
    """The numbers that may be years: not those of a range of pages."""
    years = []
    for place, token in enumerate(words):
        following = words[place + 1 : place + 2]
        begins_range = any(after.text.isdigit() and len(after.text) > 2 and "-" in after.before for after in following)
        ends_range = place > 0 and "-" in token.before and words[place - 1].text.isdigit()
        year = re.fullmatch(rf"[a-z]*({YEAR.pattern})", token.text)
        if year and not begins_range and not ends_range:
            years.append(int(year[1][:4]))
    return years


def _people_in(words: Sequence[Token], people: Sequence[Person], has_unexplained: bool) -> bool | None:
    """Whether the words name these people: most of them, or the first for all. None if they name none of them."""
    free = set(range(len(words)))
    mentioned = False
    places: list[int | None] = []
    for person in people:
        spelled = [place for place in sorted(free) if _is_family_name(words, place, person)]
        mentioned = mentioned or bool(spelled)
        place = next((place for place in spelled if _given_names_fit(words, place, person)), None)
        places.append(place)
        free -= {place}
    if not mentioned:
        return None
    agreeing = sum(place is not None for place in places)
    if 2 * agreeing > len(people) or agreeing >= 3:
        return True
    if places[0] is None:
        return False
    et_al = next((place for place, token in enumerate(words) if token.text == "others"), None)
    if et_al is not None:
        last_named = max(place for place in places if place is not None)
        if agreeing > 1 or all(_is_explained(token, set(people[0].words)) for token in words[last_named:et_al]):
            return True
    return not has_unexplained or (agreeing == 2 and len(people) == 4)


def _is_family_name(words: Sequence[Token], place: int, person: Person) -> bool:
    family = person.family[-1] if len(person.family[-1]) > 1 or not person.given else person.given[-1]
    word = words[place].text
    is_broken = place > 0 and "-" in words[place].before and words[place - 1].text + word == family
    return is_broken or agreement.same_name_word(word, family) or word == "".join(person.family)


def _given_names_fit(words: Sequence[Token], place: int, person: Person) -> bool:
    """Whether the given names beside a family name, before it or else after it, can be the person's."""
    start = place
    while start > max(place - 4, 0) and _continues_name(words[start - 1], words[start].before):
        start -= 1
    before = [token for token in words[start:place] if token.text not in person.family]
    stated = [
        token.text for token in before if not "".join(person.family).startswith(token.text) or len(token.text) < 3
    ]
    particles = [word for word in person.given if word in stated and words[place - 1].written.islower()]
    if stated and stated != particles[-len(stated) :]:
        return any(agreement.given_names_agree(stated[first:], person.given) for first in _name_starts(stated))
    after = words[place + 1 : place + 2]
    if not after or after[0].before.strip() not in ("", ",") or after[0].text in _JOINING:
        return True
    following = after[0]
    if following.text[0].isdigit() or following.text in _PUBLISHING:
        return True
    if len(following.text) <= 3 and following.written.isupper():
        return agreement.given_names_agree(list(following.text), person.given)
    return agreement.given_names_agree([following.text], person.given)


def _name_starts(stated: Sequence[str]) -> list[int]:
    """Where a name may begin among the words before its last: at the first, or at any word that is no initial."""
    return [place for place, word in enumerate(stated) if place == 0 or len(word) > 1]


def _continues_name(word: Token, gap: str) -> bool:
    """Whether a word and the one after `gap` can be parts of one name."""
    if word.text in _JOINING or word.text[0].isdigit():
        return False
    return gap in (" ", "-", "- ", "'") or (len(word.text) == 1 and gap in (".", ". ", ".-"))

"""Read what is in the search box as a person means it: loose words, strict parts, or a pasted reference."""

import re
from dataclasses import replace
from itertools import pairwise

from msgspec import Struct

from offprint.core import limits
from offprint.core.catalog.index.venues import Venues
from offprint.core.matching.key_shapes import is_short_dblp_key, key_readings
from offprint.core.matching.references import ET_AL, YEAR, looks_like_reference, without_links
from offprint.core.records.identifiers import bare_arxiv, bare_doi, dblp_key, person_id, stream_key
from offprint.core.records.text import SMALL_WORDS, words
from offprint.core.records.venues import WITH_SIDE_EVENTS
from offprint.core.search.language import query, syntax
from offprint.core.search.ranking.lexicon import Lexicon
from offprint.core.search.ranking.typed_words import Halves, Word

_MOST_WORDS = 80
_FORMS_OF_A_STEM = 4  # A rare form of a common word says little more than its usual forms.
_SHORTEST_VENUE = 3
_COMMON_SHARE = 100  # One in this many of the words that begin alike.
_VENUE_NAMES = {"arxiv": "corr"}  # Where dblp's name is not the one that people know.
_FILTER_WEIGHT = 4.0  # A year or a venue holds for many records, however few titles have that word.
_FIELDS = "|".join(syntax.FIELDS)
_SYNTAX = re.compile(rf'["“”„|$]|\sOR\s|(?:^|[\s(])(?:-\S|(?i:{_FIELDS}):)')
_BEFORE_CAPITAL = re.compile(r"(?<=.)(?=[A-Z])|(?<=[a-z])(?=[0-9])")
_FILTER = re.compile(rf"(?:^|\s)-?\(?(?!doi:)(?:{_FIELDS}):\S")


class Typed(Struct, frozen=True):
    """A search's text, taken apart."""

    loose: tuple[str, ...]  # The bare words, which a close match may lack or have in another form.
    strict: str  # Filters, quotes, alternatives and words with `-` or `$`, which every match must satisfy.
    reference: str = ""  # The pasted reference, if the loose words come from one.
    family_names: tuple[bytes, ...] = ()  # The loose words that are whole names: before "et al.", or in a key.

    @property
    def loose_words(self) -> list[bytes]:
        return ends_of(words(" ".join(self.loose)))

    @property
    def ranked_words(self) -> list[bytes]:
        """The words that matches are ranked by: the loose ones, and those sought strictly in titles and names."""
        sought = [term.value for term in query.sought_terms(query.parse(self.strict)) if term.field in query.TEXT]
        return ends_of(words(" ".join(sought)) + self.loose_words)


def ends_of(texts: list[bytes]) -> list[bytes]:
    """Too many words without their middle: a title stands before or after a long list of people."""
    return texts if len(texts) <= _MOST_WORDS else texts[: _MOST_WORDS // 2] + texts[-_MOST_WORDS // 2 :]


def is_pasted_reference(text: str) -> bool:
    """Whether the text is a reference, whose quotes, dashes and bars are punctuation and not search syntax."""
    return looks_like_reference(text[: _filters_start(text)])


def _filters_start(text: str) -> int:
    """Where the first filter stands, such as one that was ticked after a reference; else the end of the text."""
    found = _FILTER.search(text)
    return found.start() if found else len(text)


def read(text: str, lexicon: Lexicon) -> Typed:
    """Take a search's text apart. "et al." is dropped, and a citation key becomes its name, year and word."""
    if is_pasted_reference(text):
        end = _filters_start(text)
        pasted = words(ET_AL.sub(" ", without_links(text[: min(end, limits.REFERENCE_CHARACTERS)])))
        return Typed(tuple(word.decode() for word in pasted), text[end:], text[:end])
    loose: list[str] = []
    strict = []
    for clause in query.parse(text):
        part = text[clause.start : clause.end]
        if _SYNTAX.search(part) or any(map(_is_identifier, part.strip("()").split())):
            strict.append(part)
        else:
            loose.append(part)
    pieces: list[str] = []
    before_et_al = [words(part) for part in ET_AL.split(" ".join(loose))[:-1]]
    family_names = [part[-1] for part in before_et_al if part]
    for piece in re.findall(r"[^\s()]+", ET_AL.sub(" ", " ".join(loose))):
        readings = key_readings(piece)
        if not readings or lexicon.frequency(piece.lower().encode(), "", False):
            pieces.append(piece)
        elif key := next((each for each in readings if _is_family_name(each.name, lexicon)), None):
            pieces += [key.name, str(key.year), *_parted(key.title, lexicon)]
            family_names += words(key.name)
        elif is_short_dblp_key(piece):
            pieces.append(piece)
        else:
            key = max(readings, key=lambda each: len(each.title))
            pieces += [key.name, str(key.year), *_parted(key.title, lexicon)]
    return Typed(tuple(pieces), " ".join(strict), family_names=tuple(family_names))


def _is_family_name(text: str, lexicon: Lexicon) -> bool:
    """Whether the text is one word, which names have more often than titles."""
    name = b" ".join(words(text))
    return lexicon.frequency(name, "author") > lexicon.frequency(name, "title")


def _parted(title: str, lexicon: Lexicon) -> list[str]:
    """The words of a key's `EfficientNetRethinking`: it is cut at capitals, but not inside a word that titles use."""
    parts, found = _BEFORE_CAPITAL.split(title) if title else [], []
    while parts:
        ends = range(len(parts), 1, -1)
        end = next((end for end in ends if lexicon.frequency("".join(parts[:end]).lower().encode(), "title")), 1)
        found.append("".join(parts[:end]))
        del parts[:end]
    return found


def asks_for_nothing(text: str) -> bool:
    """Whether the text has neither a word nor a filter, so that every record would match."""
    return not query.parse(ET_AL.sub(" ", text))


def _is_identifier(text: str) -> bool:
    return any(read_from(text) for read_from in (bare_doi, bare_arxiv, dblp_key, person_id, stream_key))


def widened(typed: Typed, venues: Venues) -> str:
    """The search in which each bare year and venue name is tried both as a word and as a filter.

    A name before "et al." is sought whole, and among the authors only. `HeZRS16` is also tried as a key.
    """
    parts = []
    for piece in typed.loose:
        piece_words = words(piece)
        word = b"-".join(piece_words).decode()
        if year_of(word.encode()):
            parts.append(f"{word[:4]}|year:{word[:4]}")
        elif word.encode() in typed.family_names:
            parts.append(f"author:{word}$")
        elif is_short_dblp_key(piece):
            parts.append(f"{word}|key:{piece}")
        elif len(piece_words) == 1 and venues_named(piece_words[0], venues):
            parts.append(f"{word}|venue:{_VENUE_NAMES.get(word, word)}{WITH_SIDE_EVENTS}")
        else:
            parts.append(word if "-" in piece else word.replace("-", " "))
    loose = " ".join(parts)[: max(limits.QUERY_CHARACTERS - len(typed.strict) - 1, 0)]
    return f"{loose} {typed.strict}" if loose else typed.strict


def year_of(word: bytes) -> int:
    """The year that a word such as 2017 or 2017b is, or else 0."""
    return int(word[:4]) if YEAR.fullmatch(word.decode()) else 0


def venues_named(word: bytes, venues: Venues) -> tuple[int, ...]:
    """The numbers of the venues that a bare word may name."""
    if len(word) < _SHORTEST_VENUE or word in SMALL_WORDS:
        return ()
    return tuple(venues.named(_VENUE_NAMES.get(word.decode(), word.decode())).tolist())


def _blends(texts: list[bytes], place: int, lexicon: Lexicon) -> tuple[Halves, ...]:
    """The halves of which the word at this place may be a blend, by itself or with a neighbour as in JK-Net."""
    blends = lexicon.blends(texts[place])
    for head, tail in pairwise(texts[max(place - 1, 0) : place + 2]):
        if len(head) == 2 and head.isalpha() and head not in SMALL_WORDS:
            blends.append((head, tail))
    return tuple(blends)


def weighed(texts: list[bytes], lexicon: Lexicon, venues: Venues, prefixes: bool, typos: bool) -> list[Word]:
    """The words with their weights and other forms. `prefixes` and `typos` say whether they may be such."""
    found = []
    for place, text in enumerate(texts):
        neighbours_joined = [b"".join(texts[max(place - 1, 0) : place + 1]), b"".join(texts[place : place + 2])]
        variants = [joined for joined in neighbours_joined if joined != text and lexicon.frequency(joined, "title")]
        frequency = lexicon.frequency(text) or (lexicon.frequency(text, "", False) if prefixes else 0)
        corrections = tuple(lexicon.corrections(text)) if typos else ()
        if (variants or corrections) and not frequency:
            frequency = lexicon.frequency([*variants, *corrections][0])
        year, named = year_of(text), venues_named(text, venues)
        weight = lexicon.weight(frequency)
        if year or named:
            weight = min(weight, _FILTER_WEIGHT)
        halves = lexicon.halves(text) if prefixes or not frequency else ()
        is_common = prefixes and lexicon.frequency(text) * _COMMON_SHARE > lexicon.frequency(text, "", False)
        found.append(Word(text, weight, prefixes, tuple(variants), corrections, halves, year, named, is_common))
    return found


def recalled(sought: list[Word], lexicon: Lexicon) -> list[Word]:
    """The words as someone who asks from memory may mean them: in any form, or as a paper's nickname."""
    texts, found = [word.text for word in sought], []
    for place, word in enumerate(sought):
        text, variants = word.text, word.variants
        weight = min(word.weight, lexicon.weight_in_prose(text))
        if stem := lexicon.stem(text):
            weight = min(weight, lexicon.weight(lexicon.frequency(stem, "title", False) // _FORMS_OF_A_STEM))
        elif not text.isdigit() and text not in SMALL_WORDS:
            variants += (text.removesuffix(b"s") if text.endswith(b"s") else text + b"s",)
        word = replace(word, is_recalled=True, weight=weight, variants=variants, stem=stem)
        found.append(replace(word, acronyms=lexicon.acronyms(text), blends=_blends(texts, place, lexicon)))
    return found

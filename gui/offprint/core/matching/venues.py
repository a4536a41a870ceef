"""Whether the venue that a reference states is that of a record."""

from collections.abc import Sequence

from offprint.core.matching.tokens import Token, texts, tokens
from offprint.core.records.model import Publication

_LINKING = ("of", "the", "on", "and", "in", "for")
_BESIDE_VENUE = ("vol", "volume", "no", "number", "issue", "pp", "pages", "article")
_FILLER = frozenset(
    {
        *_LINKING,
        "proc",
        "proceedings",
        "acm",
        "ieee",
        "cvf",
        "annual",
        "international",
        "intl",
        "int",
        "conference",
        "conf",
    }
)


def venue_words(record: Publication) -> set[str]:
    """Every word by which the record tells where it appeared."""
    places = (record.venue_name, record.book_title, record.publisher, record.series, record.school)
    return {*texts(" ".join(places)), *texts(record.venue_key.rpartition("/")[2])}


def spells_venue(stated: Sequence[str], record: Publication) -> bool:
    """Whether the stated words hold the record's venue: in full, abbreviated, or with its acronym spelled out."""
    kept = _significant(stated)
    short_name = _significant(texts(record.venue_name))
    acronyms = list(short_name) if len(short_name) == 1 else []
    if not record.is_local:
        acronyms += texts(record.venue_key.rpartition("/")[2])
    acronyms += [token.text for token in tokens(record.book_title) if _is_acronym(token)]
    if any(word.rstrip("0123456789") in acronyms for word in stated):
        return True
    if _is_whole_name(stated, texts(record.venue_name)):
        return True
    every_initial = "".join(word[0] for word in stated if word not in _LINKING)
    initials = "".join(word[0] for word in kept)
    if any(len(acronym) > 2 and (acronym in initials or acronym in every_initial) for acronym in acronyms):
        return True
    if len(short_name) > 1 and _has_run(kept, short_name):
        return True
    full_name = _significant(texts(record.book_title.partition(",")[0]))
    return any(_has_run(kept, full_name[start : start + 3]) for start in range(len(full_name) - 2))


def _is_whole_name(stated: Sequence[str], name: Sequence[str]) -> bool:
    """Whether the words are the name and no more, as "Journal of the ACM" is "J. ACM"."""
    words = [word for word in stated if word not in (*_LINKING, *_BESIDE_VENUE) and not word[0].isdigit()]
    name = [word for word in name if word not in _LINKING]
    return len(words) == len(name) > 1 and _has_run(words, name)


def _is_acronym(token: Token) -> bool:
    return len(token.text) > 2 and token.written.isupper() and token.text not in {*_FILLER, "usa"}


def _significant(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in _FILLER and not word[0].isdigit()]


def _has_run(words: Sequence[str], run: Sequence[str]) -> bool:
    """Whether the words of `run` follow one another in `words`, either being cut short."""
    for start in range(len(words) - len(run) + 1):
        pairs = zip(words[start:], run, strict=False)
        if all(word.startswith(other) or (len(word) > 2 and other.startswith(word)) for word, other in pairs):
            return True
    return False

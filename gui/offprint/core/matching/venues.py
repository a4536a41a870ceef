"""Whether the venue that a reference states is that of a record."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from offprint.core.matching.tokens import Token, texts, tokens
from offprint.core.records.model import Publication
from offprint.core.records.side_events import names_side_event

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
_VENUE_WORD = re.compile(
    r"(?i:\b(?:proc|proceedings|journal|conference|conf|symposium|workshops?|transactions|trans|advances|letters)\b)"
    r"|\b(?!API\b)[A-Z][a-z]*[A-Z]{2,}(?:\b|(?=[0-9]))"
)
# Words that tell no venue from another.
_NEUTRAL = re.compile(
    r"\w*(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|twelf|teen|tie)th)|twenty|thirty|forty|fifty|sixty"
    r"|[ivxl]+|a|an|at|to|st|nd|rd|th|advances|adv|annu|meeting|symposium|symp|joint|sig[a-z]+|track|main|oral|poster"
    r"|spotlight|papers?|long|short|part|volume|vol|press|springer|elsevier|pmlr|curran|associates|inc|online|virtual"
)
_HYPHENATED = re.compile(r"\b(\w+)-(\w+)")  # The end of a line may have broken an acronym, as in SI-GIR.
_PHRASE_END = re.compile(r"[,;:()\[\]]|\s[-–—]+\s")


def has_venue_word(text: str) -> bool:
    """Whether a text has a word such as "Proceedings", or an acronym."""
    return bool(_VENUE_WORD.search(text))


def possible_acronyms(name: str) -> list[str]:
    """The acronyms in a venue's name, and then those that its words may stand for, the longest first."""
    stated = tokens(name)
    found = [token.text.rstrip("0123456789") for token in stated if sum(map(str.isupper, token.written)) > 1]
    words = [token.text for token in stated if token.text not in _LINKING and not token.text[0].isdigit()][:12]
    for initials in ("".join(word[0] for word in kept) for kept in (words, _significant(words))):
        for length in range(min(len(initials), 6), 2, -1):
            found += [initials[start : start + length] for start in range(len(initials) - length + 1)]
    return [acronym for acronym in dict.fromkeys(found) if acronym not in _FILLER]


def names_just(name: str, record: Publication, resembles: Callable[[Sequence[Token]], bool]) -> bool:
    """Whether a name is that of the record's venue, and not of its workshop or of a venue with further words.

    `resembles` tells whether some words hold any of the venue's names.
    """
    own = f"{record.venue_name} {record.book_title}"
    if names_side_event(name) and not names_side_event(own) and not record.is_local:
        return False
    known = {word for word in venue_words(record) if len(word) > 1 or record.type == "article"}
    name = _HYPHENATED.sub(lambda word: word[1] + word[2] if (word[1] + word[2]).lower() in known else word[0], name)
    phrases = _PHRASE_END.split(name)
    if record.type != "article":  # Dots are in a journal's short name.
        phrases += [sentence for phrase in phrases if ". " in phrase for sentence in phrase.split(". ")]
    issuers = [set(texts(issuer)) for issuer in (record.series, record.publisher) if issuer]
    for words in filter(None, map(tokens, [name, *phrases])):
        telling = [word for word in _significant([token.text for token in words]) if not _NEUTRAL.fullmatch(word)]
        if len(words) == len(tokens(name)) and any({token.text for token in words} <= issuer for issuer in issuers):
            return True
        if not resembles(words):
            continue
        if any(sum(map(str.isupper, token.written)) > 1 and resembles([token]) for token in words):
            return True
        further = [word for word in telling if len(word) > 1 and not any(_abbreviates(word, one) for one in known)]
        if not further or len(telling) == 1 or _are_initials(telling, record):
            return True
    return False


def _abbreviates(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one) or one.rstrip("s") == other.rstrip("s")


def _are_initials(words: Sequence[str], record: Publication) -> bool:
    """Whether each of the words has its letter in the venue's acronym, in order."""
    pattern = ".*".join(word[0] for word in words)
    return any(
        re.search(pattern, acronym) for acronym in texts(f"{record.venue} {record.venue_key.rpartition('/')[2]}")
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
    if any(first + second in acronyms for first, second in pairwise(stated) if second.isalpha()):  # As BigData is.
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

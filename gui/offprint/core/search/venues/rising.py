"""Find the phrases whose share of some titles is well above their share of earlier ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from offprint.core.catalog.index.index import Index
from offprint.core.catalog.storage.arrays import Array, RowIds
from offprint.core.catalog.storage.tables import distinct, firsts, largest
from offprint.core.records.text import FUNCTION_WORDS

_MOST_TITLES = 6_000  # Of either period. More are sampled evenly.
_LONGEST = 3  # Words.
_WORD_BITS, _TITLE_BITS = 15, 14  # A phrase and a title make one 64-bit number.
_FEWEST_TITLES = 5
_LEAST_GROWTH = 2.0
_LEAST_G = 6.63  # The log-likelihood ratio that chance passes once in a hundred.
_MOST_CANDIDATES = 200
_SAME_TITLES = 0.5  # A phrase with this share of another's titles says the same.
_OVERLAPPING_TITLES = 0.3  # And with this share, if they have a word in common too.
_LONE_WORD_WEIGHT = 0.5  # One word says less about a paper than several.
_LINKS = (b"to", b"of")  # These may stand inside a phrase, as in `text to image` and `chain of thought`.
_PREFIXES = (b"in", b"on", b"no")  # These may be part of its first word, as in `in-context learning`.
_NEARLY_ALWAYS = 0.7
# Otherwise a phrase has none of these.
_NO_TOPIC = FUNCTION_WORDS | frozenset(
    b"""abstract advancing boosting bridging empowering enabling enhancing exploiting exploring harnessing improving
    introducing investigating leveraging rethinking revisited revisiting student taming unleashing unlocking unveiling
    invited talk keynote""".split()
)
# These may stand in a phrase, but say nothing alone.
_VAGUE_WORDS = frozenset(
    b"""adaptive ai algorithm analysis application approach aware based case data driven dynamic effective efficient
    end enhanced fast faster few fine framework free general generalized guided high improved large learning level long
    low method model multi near nearly network non novel one open optimal perspective post pre problem real scalable
    scale self shot simple single study system task time tight training two understanding unified zero""".split()
)


class _Candidate(NamedTuple):
    words: tuple[int, ...]
    titles: set[int]
    strength: float
    initials: bytes  # Of a single word, all of it.


class _Titles(NamedTuple):
    """The words of some titles in a row, by their number in `spellings`."""

    words: Array
    titles: Array  # Beside each word, the number of its title.
    spellings: list[bytes]


def rising_phrases(index: Index, rows: RowIds, earlier: RowIds, most: int) -> list[list[str]]:
    """The strongest first. Each is given in the forms that the titles have, the commonest first."""
    rows, earlier = _sample(rows), _sample(earlier)
    if not len(rows) or not len(earlier):
        return []
    text = _read(index, np.concatenate([rows, earlier]))
    stems, stem_words = _stems(text, len(rows))
    found = _occurrences(stems, text.titles)
    phrases, titles = found >> _TITLE_BITS, found & (1 << _TITLE_BITS) - 1
    starts = np.flatnonzero(firsts(phrases))
    if not len(starts):
        return []
    now = np.add.reduceat(titles < len(rows), starts, dtype=np.int64)
    strength = _strength(now, np.diff(starts, append=len(found)) - now, len(rows), len(earlier))

    candidates = []
    for place in sorted(largest(strength, _MOST_CANDIDATES).tolist(), key=lambda place: -strength[place]):
        words = _unpacked(int(phrases[starts[place]]))
        spelled = [stem_words[word] for word in words]
        if strength[place] and _is_phrase(spelled):
            holders = set(titles[starts[place] : starts[place] + now[place]].tolist())
            initials = b"".join(word[:1] for word in spelled) if len(words) > 1 else spelled[0]
            candidates.append(_Candidate(words, holders, strength[place], initials))
    links = [number for number, word in enumerate(stem_words) if word in _LINKS]
    stems_now = np.where(text.titles < len(rows), stems, 0)
    return [_forms(words, stems_now, text, links) for words in _without_repeats(candidates)[:most]]


def _sample(rows: RowIds) -> RowIds:
    return rows if len(rows) <= _MOST_TITLES else rows[np.linspace(0, len(rows) - 1, _MOST_TITLES).astype(np.intp)]


def _read(index: Index, rows: RowIds) -> _Titles:
    """Each segment has its own vocabulary, so a word may have several numbers."""
    words, titles, spellings = [], [], list[bytes]()
    for number, places, ids in index.split(rows):
        word_index = index.segments[number].words["title"]
        tokens, numbers = np.unique(word_index.texts.gather(ids), return_inverse=True)
        words.append(numbers + len(spellings))
        titles.append(np.repeat(places, word_index.texts.lengths(ids)))
        spellings += map(word_index.vocabulary.__getitem__, tokens.tolist())
    return _Titles(np.concatenate(words), np.concatenate(titles), spellings)


def _stems(text: _Titles, recent: int) -> tuple[Array, list[bytes]]:
    """For each word of the text, the number of its singular, or 0 if no rising phrase can have it; and those words."""
    uses = np.bincount(text.words[text.titles < recent], minlength=len(text.spellings))
    by_stem = defaultdict(list)
    stem_uses: Counter[bytes] = Counter()
    for number, (word, count) in enumerate(zip(text.spellings, uses.tolist(), strict=True)):
        if word in _LINKS or (word not in _NO_TOPIC and not word.isdigit()):
            stem = word[:-3] + b"y" if word.endswith(b"ies") else word.removesuffix(b"s")
            by_stem[stem].append(number)
            stem_uses[stem] += count
    stems, numbers = [b""], np.zeros(len(text.spellings), np.int64)
    for stem, count in stem_uses.most_common((1 << _WORD_BITS) - 1):
        if count < _FEWEST_TITLES:
            break
        numbers[by_stem[stem]] = len(stems)
        stems.append(stem)
    return numbers[text.words], stems


def _occurrences(stems: Array, titles: Array) -> Array:
    """Each phrase with each title that has it, as one number, ascending."""
    found = []
    starts = np.flatnonzero(stems)
    phrases = stems[starts]
    for length in range(1, _LONGEST + 1):
        found.append(phrases << _TITLE_BITS | titles[starts])
        after = np.minimum(starts + length, len(stems) - 1)
        goes_on = (after == starts + length) & (stems[after] > 0) & (titles[after] == titles[starts])
        starts, phrases = starts[goes_on], (phrases << _WORD_BITS | stems[after])[goes_on]
    return distinct(np.concatenate(found))


def _is_phrase(stems: Sequence[bytes]) -> bool:
    first, last = stems[0], stems[-1]
    if first in _LINKS or last in _LINKS:
        return False
    return len(stems) > 1 or (len(first) > 1 and _VAGUE_WORDS.isdisjoint((first, first + b"s")))


def _unpacked(phrase: int) -> tuple[int, ...]:
    words = (phrase >> _WORD_BITS * place & (1 << _WORD_BITS) - 1 for place in reversed(range(_LONGEST)))
    return tuple(filter(None, words))


def _strength(now: Array, before: Array, titles_now: int, titles_before: int) -> Array:
    """For each phrase, 0 unless it passes the test; else more, the more titles have it and the faster it has grown."""
    share = (now + before) / (titles_now + titles_before)
    g = np.zeros(len(now))
    for count, titles in ((now, titles_now), (before, titles_before)):
        g += 2 * count * np.log(np.maximum(count, 1) / (share * titles))
    growth = now / titles_now / ((before + 0.5) / titles_before)
    return np.where((now >= _FEWEST_TITLES) & (growth >= _LEAST_GROWTH) & (g >= _LEAST_G), g, 0)


def _without_repeats(candidates: Sequence[_Candidate]) -> list[tuple[int, ...]]:
    """Each gives way to a longer one that completes or spells it, and to a stronger one that says the same."""

    def fullest(candidate: _Candidate) -> _Candidate:
        for other in candidates:
            is_longer = set(candidate.words) < set(other.words)
            spells_out = len(candidate.words) == 1 < len(other.words) and other.initials == candidate.initials
            if spells_out or (is_longer and len(other.titles) >= _SAME_TITLES * len(candidate.titles)):
                return fullest(other)
        return candidate

    def weight(candidate: _Candidate) -> float:
        return candidate.strength * (_LONE_WORD_WEIGHT if len(candidate.words) == 1 else 1)

    chosen: list[_Candidate] = []
    for candidate in sorted(map(fullest, candidates), key=weight, reverse=True):
        if not any(_says_the_same(candidate, other) for other in chosen):
            chosen.append(candidate)
    return [candidate.words for candidate in chosen]


def _says_the_same(candidate: _Candidate, other: _Candidate) -> bool:
    words, others = set(candidate.words), set(other.words)
    shared = len(candidate.titles & other.titles) / len(candidate.titles)
    return words <= others or others <= words or shared >= (_OVERLAPPING_TITLES if words & others else _SAME_TITLES)


def _forms(words: tuple[int, ...], stems: Array, text: _Titles, links: Sequence[int]) -> list[str]:
    """How the titles write a phrase, with any word that nearly always stands before or after it."""
    starts, length = np.flatnonzero(stems == words[0]), len(words)

    def places_at(offset: int) -> Array:
        """Where the word at this offset from each start is, or -1 outside its title."""
        places = np.clip(starts + offset, 0, len(stems) - 1)
        return np.where((places == starts + offset) & (text.titles[places] == text.titles[starts]), places, -1)

    def stems_at(offset: int) -> Array:
        return np.where(places_at(offset) >= 0, stems[places_at(offset)], 0)

    for offset, word in enumerate(words):
        starts = starts[stems_at(offset) == word]
    for offset in (length, -1):
        usual = np.bincount(stems_at(offset)).argmax()
        has_it = stems_at(offset) == usual
        if usual and usual not in links and has_it.mean() >= _NEARLY_ALWAYS and length < _LONGEST:
            starts, length = starts[has_it] + min(offset, 0), length + 1

    before = Counter(text.spellings[text.words[place]] for place in places_at(-1).tolist() if place >= 0)
    prefix = next(
        (word + b"-" for word in _PREFIXES if length > 1 and before[word] >= _NEARLY_ALWAYS * len(starts)), b""
    )
    phrases = text.words[starts[:, None] + np.arange(length)].tolist()
    forms = Counter(b" ".join(map(text.spellings.__getitem__, phrase)) for phrase in phrases)
    return [(prefix + form).decode() for form, _ in forms.most_common()]

"""What a .bib file calls its venues, so that a fix writes them as its other entries do."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from offprint.core.citations.house_style import trimmed
from offprint.core.citations.venue_names import VenueNames, short_name
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.entries import Entry, definitions
from offprint.core.formats.citation import Options
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.formats.latex.reader import to_text
from offprint.core.library.library import Library
from offprint.core.records.entry_styles import COMPACT, DBLP_STYLE, TIDY
from offprint.core.records.event_titles import lasting_name, names_an_edition, subject, without_place_and_date
from offprint.core.records.model import Publication
from offprint.core.records.side_events import has_side_mark
from offprint.core.records.text import fold
from offprint.core.records.venues import acronym

VENUE_FIELDS = ("journal", "journaltitle", "booktitle")
_BARE_VENUE = re.compile(r"(?i)\b(?:booktitle|journal|journaltitle)\s*+=\s*+([a-z][\w-]*+)\s*+[,}]")
_LAST_BRACKETS = re.compile(r" ?\(([^()]*)\)$")
_SMALL_WORDS = frozenset(("the", "of", "on", "and", "for", "in"))
_MOST_WORDS_OF_SHORT_NAME = 2


def string_names(text: str) -> dict[str, tuple[str, int]]:
    """The name of each `@string` of a file and where it is defined, by its LaTeX.

    The name of a venue that another file must define stands for itself.
    """
    strings = definitions([text]).strings
    names = {name: (name, 0) for name in _BARE_VENUE.findall(text) if name.lower() not in strings}
    return names | {string.latex: (name, text.find(string.text)) for name, string in strings.items()}


def _words(name: str) -> tuple[str, ...]:
    return tuple(word for word in fold(name).decode().split() if word not in _SMALL_WORDS)


def _is_side_event(name: str) -> bool:
    return has_side_mark(_LAST_BRACKETS.sub(r" \1", name), "conf/any")


class Habits:
    """Those of one file. A house `style` that the user asks for overrules them."""

    def __init__(self, library: Library, text: str, entries: Sequence[Entry], style: str | None = None) -> None:
        self._text = text
        self._entries = entries
        self._asked = style and Options(entries=style).entries
        self._short, self._full = VenueNames(library, True, {}), VenueNames(library, False, {})

    @cached_property
    def _style(self) -> str:
        """The style that is nearest to how most entries name their conferences."""
        styles: Counter[str] = Counter()
        for entry in self._entries:
            name = entry.latex("booktitle")
            if without_place_and_date(name) != name:
                styles[DBLP_STYLE] += 1
            elif len(name.split()) > _MOST_WORDS_OF_SHORT_NAME or set(VENUE_FIELDS).intersection(entry.undefined):
                styles[TIDY] += 1
            elif name:
                styles[COMPACT] += 1
        return max((DBLP_STYLE, TIDY, COMPACT), key=styles.__getitem__)

    @cached_property
    def _names(self) -> dict[tuple[str, ...], list[tuple[int, str, str]]]:
        """The rank, LaTeX and text of each name that fits all years, by its words, its acronym and its initials."""
        uses: Counter[str] = Counter()
        for entry in self._entries:
            uses.update(entry.latex(field) for field in VENUE_FIELDS if field not in entry.undefined)
        names = defaultdict(list)
        for rank, latex in enumerate(dict.fromkeys([*string_names(self._text), *dict(uses.most_common())])):
            name = to_text(latex)
            if not name or names_an_edition(name):
                continue
            bare, brackets = _LAST_BRACKETS.sub("", name), _LAST_BRACKETS.search(name)
            keys = [_words(name), tuple(word[0] for word in _words(bare))]
            if not _is_side_event(name):
                keys += [_words(lasting_name(name, "")), _words(brackets[1] if brackets else "")]
            for key in filter(None, keys):
                names[key].append((rank, latex, name))
        return names

    def _own_conference_name(self, record: Publication) -> str:
        short, full = self._short.of(record).text, self._full.of(record).text
        names = [short, full]
        if self._short.is_main(record):
            names += [_LAST_BRACKETS.sub("", full), short_name(record), acronym(record.venue_key)]
        subjects, fitting = set(subject(full).split()), []
        for key in map(_words, names):
            for rank, latex, name in self._names.get(key, ()):
                bare = _LAST_BRACKETS.sub("", name)
                own = set(subject(lasting_name(bare, "")).split())
                # Two conferences may share an acronym, so the words before one must be this conference's.
                if key in (_words(name), _words(lasting_name(bare, ""))) or (own and own <= subjects and bare != name):
                    fitting.append((rank, latex))
        return min(fitting, default=(0, ""))[1]

    def _own_journal_name(self, record: Publication) -> str:
        """The first name that dblp's abbreviates."""
        short = _words(record.venue)
        for _, latex, name in self._names.get(tuple(word[0] for word in short), ()):
            long = _words(_LAST_BRACKETS.sub("", name))
            if (
                len(long) == len(short)
                and all(map(str.startswith, long, short))
                and (long == short or "." in record.venue)
            ):
                return latex
        return ""

    def venue(self, record: Publication) -> dict[str, str]:
        """The LaTeX of a record's `booktitle` or `journal`, where that is not to be dblp's."""
        if record.is_local or {"venue", "book_title"}.intersection(record.corrected):
            return {}
        if record.type == "article" and not self._asked and (own := self._own_journal_name(record)):
            return {"journal": own}
        style = self._asked or self._style
        if record.type != "inproceedings" or style == DBLP_STYLE:
            return {}
        name = (self._short if style == COMPACT else self._full).of(record).text
        own = "" if self._asked else self._own_conference_name(record)
        return {"booktitle": own or latex_writer.in_ascii(latex_writer.protected(name))}

    def unwanted(self, record: Publication) -> set[str]:
        """The record's fields that the style which was asked for leaves out."""
        if not self._asked:
            return set()
        kept = bibtex_writer.escaped_fields(trimmed(record, self._asked))
        return bibtex_writer.escaped_fields(record).keys() - kept.keys()

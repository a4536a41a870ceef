"""Decide whether an entry that Offprint has written gives way to the one that this library would write.

The file may be shared with people whose libraries know more, or know better. So an entry never loses a fact, and a
fact changes only on the word of newer dblp data, of an edit to the user's own entry, or of a correction.
An entry of an older file has no date, so data is newer than it only if the library has taken a release since.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from offprint.core.catalog.storage.tables import hash_of
from offprint.core.citations.house_style import is_typed, trimmed
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.bibtex.bib_keys import BibKeys
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.citation import Citation, container, publisher
from offprint.core.formats.latex.reader import Printed, with_tex_typeset
from offprint.core.library.library import Library
from offprint.core.manuscripts.shared_files.managed_part import DBLP, TYPED, Basis, ManagedEntry, ManagedPart
from offprint.core.matching.comparison import Comparison
from offprint.core.matching.titles import TitleFit
from offprint.core.records.entry_styles import DBLP_STYLE
from offprint.core.records.merge import dblp_version
from offprint.core.records.model import GUESSED, Origin, Publication, Signature
from offprint.core.records.names import split
from offprint.core.records.text import words
from offprint.core.system.watching import stamp_of

_FACT_OF_FIELD = {"book_title": "venue", "school": "publisher"}  # For the fields that a user can correct.


def version_to_cite(row: Publication, written: ManagedEntry) -> Publication:
    """What to make an entry from again: dblp's data if it was made from that, and else the user's entry of its key."""
    own = next((entry for entry in row.linked if entry.cite_key == written.key), None)
    is_overwritten = row.linked and not own and not written.basis.source  # An import could once do that to an entry.
    if not row.is_local and (written.is_dblps or is_overwritten):
        record = dblp_version(row)
        return structs.replace(record, entry=None) if record.origin > Origin.BIBTEX or record.modified else record
    return own or row


def is_another_paper(stated: Publication | None, record: Publication) -> bool:
    """Whether the dblp record that an entry was made from has come to have another title, by other people."""
    if not stated or record.is_local or record.corrected:
        return False
    comparison = Comparison(stated, record)
    return not comparison.doi and comparison.title is TitleFit.DIFFERENT and comparison.any_person is False


def _took_release_since(library: Library, path: Path) -> bool:
    """Whether a release has taken the place of another in the library since a file was written."""
    written = stamp_of(path)
    for source in library.manifest.sources:
        arrived = stamp_of(library.folder.path / source.arrivals) if source.arrivals else None
        if written and arrived and arrived > written:
            return True
    return False


def _names(people: Sequence[Signature]) -> str:
    return "; ".join(f"{name.given} {name.family}" for name in map(split, people))


def _facts(entry: Entry, with_details: bool, style: str = DBLP_STYLE) -> dict[str, str]:
    """What an entry says of its work, whatever its dialect, and a style keeps. Only a typed entry has the details."""
    record = trimmed(bibtex_reader.record_of(entry, "") or Publication(""), style)
    facts = {name: str(getattr(record, name) or "") for name in ("type", "year", "volume", "number", "pages")}
    facts |= {
        "title": with_tex_typeset(Printed(record.title, "")).text,  # An older file has dblp's stray TeX escaped.
        "authors": _names(record.authors),
        "all authors": "yes" if record.authors and not record.partial else "",
        "editors": _names(record.editors),
        "venue": container(structs.replace(record, key="local/")),
        "series": record.series,
        "publisher": publisher(record),
        "doi": record.doi.lower(),
        "url": "" if record.doi else record.url,
        "withdrawn": "yes" if record.withdrawn else "",
    }
    if with_details:
        facts |= {name: str(getattr(record, name) or "") for name in ("month", "address", "isbn", "chapter", "note")}
        facts |= {name: record.extra(name) for name in ("edition", "organization")}
    return facts


def _corrected_facts(basis: Basis) -> set[str]:
    return {_FACT_OF_FIELD.get(field, field) for field in basis.corrected}


def _protected_capitals(entry: Entry) -> int:
    """How many capitals of the title are in braces. A library with more titles knows more proper nouns."""
    return sum(map(str.isupper, "".join(re.findall(r"\{[^{}]*+\}", entry.latex("title")))))


def _abridges(short: str, long: str) -> bool:
    """Whether `short` is `long` with words left out or cut to their first letters."""
    short_words, long_words = words(short), words(re.sub(r"\\[A-Za-z]+", " ", long))  # A command is no word.
    remaining = iter(long_words)
    return short_words != long_words and all(any(word.startswith(part) for word in remaining) for part in short_words)


def _says_less(fact: str, one: str, other: str) -> bool:
    if fact == "venue":
        return len(one) < len(other)
    return _abridges(one, other) if fact in ("authors", "editors", "title", "pages", "publisher") else not one


class Refresher:
    """Chooses between the entries of one file and those that one library would write."""

    def __init__(self, part: ManagedPart, library: Library, asked: Collection[str] = ()) -> None:
        """`asked` names the facts that the user has just asked to have written in another way."""
        self._part = part
        self._library = f"{hash_of(ascii(str(library.folder.path.resolve()))):016x}"[:8]
        self._asked = asked
        self.held_back: list[str] = []  # The keys of the entries that stay, though this library has them otherwise.
        self.revised: list[str] = []  # The keys of those that follow a change of dblp's.
        self._is_ahead_of_undated = _took_release_since(library, part.path)

    def entries(
        self, citation: Citation, written: ManagedEntry | None, write: Callable[[Citation], list[ManagedEntry]]
    ) -> list[ManagedEntry]:
        """The entry to have under the citation's key, and then its parents. `write` makes new ones."""
        record = citation.record
        fresh, *parents = write(citation)
        source = TYPED if is_typed(record) else DBLP
        library = self._library if record.corrected or source == TYPED else ""
        style = self._part.style_mark if citation.is_restyled else ""
        basis = Basis(source, record.modified[:10], record.corrected, library, style, citation.event)
        if not written:
            return [replace(fresh, basis=basis), *parents]
        if written.text == fresh.text and all(parent.text in self._part.body for parent in parents):
            event = (written.basis.style == style and written.basis.event) or basis.event
            return [replace(fresh, basis=replace(written.basis, style=style, event=event)), *parents]
        old = self._part.parsed.get(written.key)
        new = BibKeys("\n".join(entry.text for entry in (fresh, *parents))).entries.get(fresh.key)
        if not old or (new and self._is_better(written, old, new, basis, record)):
            return [replace(fresh, basis=basis), *parents]
        self.held_back.append(written.key)
        return [replace(written, record_key=fresh.record_key, role=fresh.role)]

    def _is_better(self, written: ManagedEntry, old: Entry, new: Entry, basis: Basis, record: Publication) -> bool:
        was = written.basis
        are_both_dblps = written.is_dblps and basis.source == DBLP
        are_both_typed = not written.is_dblps and basis.source == TYPED
        is_own_edit = are_both_typed and was.library in ("", self._library)
        is_restyled = basis.style != was.style and basis.source == DBLP
        before = _facts(old, are_both_typed, self._part.style if is_restyled else DBLP_STYLE)
        after = _facts(new, are_both_typed)
        differing = {fact for fact in before if before[fact] != after[fact]}
        if not differing:  # Only the way of writing differs, as when the manuscript has changed its style.
            keeps_capitals = _protected_capitals(new) >= _protected_capitals(old)
            return is_own_edit or (are_both_dblps and (is_restyled or keeps_capitals))

        asked = {*self._asked, *_corrected_facts(basis)}
        has_one_name = basis.event and (is_restyled or basis.event == was.event)
        has_dblps_name = is_restyled and not basis.style
        if are_both_dblps and (has_one_name or has_dblps_name) and "venue" not in _corrected_facts(was):
            asked.add("venue")
        if was.library == self._library:  # The user may have taken a correction back.
            asked |= _corrected_facts(was)
        is_published = before["type"] == "preprint" and after["type"] != "misc"
        if "type" in differing and ("type" in asked or (is_own_edit and is_published)):
            return True  # Another kind of work has other fields.
        differing -= asked
        if differing & _corrected_facts(was):
            return False

        gained = {fact for fact in differing if _says_less(fact, before[fact], after[fact])}
        lost = {fact for fact in differing if _says_less(fact, after[fact], before[fact])}
        if gained:
            lost.discard("note")  # Such as "To appear", now that there are pages.
        if basis.source == DBLP and basis.date > was.date > "":  # dblp has shortened it. A venue comes from its volume.
            lost = {fact for fact in lost if not after[fact] or fact == "venue"}
        is_undated = are_both_dblps and not was.source
        is_current = self._is_ahead_of_undated if is_undated else basis.date >= was.date
        is_current_dblp = basis.source == DBLP and is_current and record.order != GUESSED
        may_change = is_own_edit or (is_current_dblp and (are_both_dblps or bool(gained)))
        if lost or not (may_change or differing == gained):
            return False
        if are_both_dblps and differing and may_change and basis.date > was.date:
            self.revised.append(written.key)
        return True

"""Offprint's part of a user's .bib file: the entries between two marks. No other text is ever changed.

A comment above each entry names its record, so the file itself remembers which paper a key means. Each entry has
a checksum of its own, which shows an edit by hand and lets two people's additions merge.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from offprint.core.catalog.storage.tables import hash_of
from offprint.core.citations.privacy import without_private_text
from offprint.core.errors import OffprintError
from offprint.core.formats import as_typed
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.bib_file import BibFile, Splice
from offprint.core.formats.bibtex.bib_keys import BibKeys, keys_needed_by
from offprint.core.formats.bibtex.entries import Entry, definitions
from offprint.core.formats.bibtex.reader import record_of
from offprint.core.formats.citation import Citation, Options
from offprint.core.formats.latex.capitals import with_acronyms_braced
from offprint.core.formats.text.decoding import with_line_feeds
from offprint.core.records.entry_styles import COMPACT, DBLP_STYLE, ENTRY_STYLES, TIDY
from offprint.core.records.model import BIBTEX, OwnEntry, Publication

GUESSED, PARENT = "guessed", "parent"  # An entry's key only describes its paper; it is there for another entry's sake.
DBLP, TYPED = "dblp", "typed"  # An entry was made from dblp's data, or from an entry of the user's.

_SHORT_VENUES = "% with short venues"
_STYLE = re.compile(rf"% with ({'|'.join(ENTRY_STYLES)}) entries")
_BEGIN = "% Offprint keeps the entries from here to its end mark up to date. Write yours outside."
_END = "% End of Offprint's entries"
_END_MARK = re.compile(rf"{_END}(?:, checksum (?P<checksum>[0-9a-f]{{16}})|\.)")  # Older files have one checksum.
_HEADING = re.compile(
    rf"^% record (?P<record>.+?)(?:, (?P<role>{GUESSED}|{PARENT}))?"
    rf"(?:, (?P<source>{DBLP}|{TYPED})(?: (?P<date>[0-9-]++))?)?"
    r"(?:, corrected (?P<corrected>[a-z_+]++))?(?: in (?P<library>[0-9a-f]{8}))?"
    rf"(?:, (?P<style>{TIDY}(?: short)?|{COMPACT})(?: (?P<event>[0-9a-f]{{8}}))?)?"
    r"(?:, checksum (?P<checksum>[0-9a-f]{8}))?(?<![ \t])[ \t]*+$",
    re.MULTILINE,
)
_MANUSCRIPT = re.compile(r"% cited by (.+)")
_RETIRED = re.compile(r"% no longer cited: (?P<key>[0-9a-f]{16}) was (?P<record>.+?)(?:, (?P<role>guessed))?")
_FIRST_KEY = re.compile(r"(?i)@(?!string|preamble)\w+\{([^\s,]+),")
_CONFLICT = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)


def _checksum(text: str) -> str:
    """Line ends and indentation do not count, since editors and git change them."""
    return f"{hash_of(' '.join(text.split())):016x}"


def _in_comment(name: str) -> str:
    """A key or path as it can stand in a comment. BibTeX would take an `@` there for the start of an entry."""
    return re.sub(r"[^ -~]|[@%]", lambda found: quote(found[0], errors="surrogateescape"), name)


def _from_comment(text: str) -> str:
    return unquote(text, errors="surrogateescape")


@dataclass(frozen=True)
class Basis:
    """What an entry was made from. Older files do not say."""

    source: str = ""  # `DBLP` or `TYPED`.
    date: str = ""  # When dblp last changed the record.
    corrected: tuple[str, ...] = ()  # The fields that a user corrected.
    library: str = ""  # A checksum that stands for the library in which it was typed or corrected.
    style: str = ""  # As `ManagedPart.style_mark`. It lags behind the file's until a library with the paper writes.
    event: str = ""  # Stands for the conference whose one name the entry has.

    def __str__(self) -> str:
        text = f"{self.source} {self.date}" if re.fullmatch("[0-9-]+", self.date) else self.source
        if self.corrected:
            text += f", corrected {'+'.join(self.corrected)}"
        if self.library:
            text += f" in {self.library}"
        return f"{text}, {self.style} {self.event}".strip(", ")


@dataclass(frozen=True)
class ManagedEntry:
    """An entry between the marks, with any `@preamble` or `@string` that it needs."""

    key: str  # Empty if the user has deleted the entry, or commented it out.
    record_key: str
    text: str
    role: str = ""  # `GUESSED`, `PARENT` or nothing.
    checksum: str = ""  # Of the text as it was written, if it has been edited since.
    line: int = 0  # In the file that it was read from.
    basis: Basis = Basis()

    @property
    def is_dblps(self) -> bool:
        """Whether it was made from dblp's data. If the file does not say, our last field tells."""
        return self.basis.source == DBLP if self.basis.source else self.text.endswith("https://dblp.org}\n}")

    @property
    def is_edited(self) -> bool:
        return bool(self.checksum)

    @property
    def with_heading(self) -> str:
        checksum = self.checksum or _checksum(self.text)[:8]
        remarks = filter(None, (_in_comment(self.record_key), self.role, str(self.basis), f"checksum {checksum}"))
        return f"% record {', '.join(remarks)}\n{self.text}\n"


def _key_in(text: str) -> str:
    first = _FIRST_KEY.match(text)
    return first[1] if first else next(iter(BibKeys(text).lines), "")


def _with_safe_title(entry: Entry) -> str:
    """The text of a typed entry, with the acronyms of its title kept from a style's lowering."""
    title = entry.fields.get("title")
    if not title or not title.latex:
        return entry.text
    before, rest = entry.text[: title.start - entry.start], entry.text[title.start - entry.start :]
    is_spelled_out = rest.startswith(title.latex, 1)  # It may be made of strings.
    return before + rest.replace(title.latex, with_acronyms_braced(title.latex), 1) if is_spelled_out else entry.text


def entries_for(citation: Citation, flavour: str, raw_links: bool = False, role: str = "") -> list[ManagedEntry]:
    """A citation's entry, and then those that it inherits from, if it is one of the user's with a `crossref`."""
    record = citation.record
    text = "".join(bibtex_writer.write([citation], flavour, raw_links))
    parents = []
    for key, entry in BibKeys(text).entries.items() if as_typed.typed_in(record, BIBTEX) else ():
        if key == citation.key:
            text = text.replace(entry.text, _with_safe_title(entry))
        else:
            parents.append(ManagedEntry(key, record.key, entry.text, PARENT))
            text = text.replace(entry.text, "")
    return [ManagedEntry(citation.key, record.key, with_line_feeds(text).strip(), role), *parents]


def _without_private_fields(entry: ManagedEntry) -> ManagedEntry:
    """An entry that was written earlier, with only what a citation needs."""
    text = entry.text
    for parsed in BibKeys(text).entries.values():
        typed = OwnEntry(BIBTEX, parsed.text, parsed.strings + parsed.preambles)
        public = without_private_text(Publication("", entry=typed)).entry or typed
        text = text.replace(parsed.text, public.text)
        for string in set(parsed.strings).difference(public.definitions) if public.text != parsed.text else ():
            text = text.replace(string, "")
    return replace(entry, text=text.strip())


def _with_parents_last(entries: Sequence[ManagedEntry], parents: Iterable[ManagedEntry]) -> list[ManagedEntry]:
    """The entries, then those of `parents` that they need. BibTeX wants a parent after all that refer to it."""
    by_key = {entry.key.lower(): entry for entry in (*parents, *entries)}
    needed: dict[str, ManagedEntry] = {}
    waiting = [entry for entry in entries if re.search("(?i)crossref|xdata", entry.text)]
    for child in waiting:
        for parsed in BibKeys(child.text).entries.values():
            for key in map(str.lower, keys_needed_by(parsed)):
                if key in by_key and key not in needed:
                    needed[key] = by_key[key]
                    waiting.append(by_key[key])
    return [*(entry for entry in entries if entry.key.lower() not in needed), *needed.values()]


def _with_each_preamble_once(entries: Iterable[ManagedEntry], users_text: str) -> list[ManagedEntry]:
    """The entries without the preambles that the file has already. LaTeX stops at a second `\\newcommand`."""
    seen = {preamble.text for preamble in definitions([users_text]).preambles}
    kept = []
    for entry in entries:
        for preamble in () if entry.is_edited else definitions([entry.text]).preambles:
            if preamble.text in seen:
                entry = replace(entry, text=entry.text.replace(preamble.text, "", 1).strip())
            seen.add(preamble.text)
        kept.append(entry)
    return kept


class ManagedPart:
    """A .bib file as it was read, which need not exist or have marks yet.

    `entries` are those between the marks, and `manuscripts` the paths, from the file's folder, of those that cite them.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = BibFile.read_if_present(path)
        self.entries: list[ManagedEntry] = []
        self.manuscripts: list[str] = []
        self.short_venues = False
        self.style = DBLP_STYLE
        self._retired: dict[str, tuple[str, str]] = {}  # A record's key and role, by the checksum of a citation key.
        self._remarks: list[str] = []  # What the user typed above the first entry.
        self.users_text = ""  # All that the user typed, edited entries too, on the lines that it has in the file.
        self._start, self.body, self._end = self._find_marks()
        self._read_body()

    def _find_marks(self) -> tuple[int, str, int]:
        """Where the marks begin, the text between them, and where they end. New ones go at the file's end."""
        text = self._file.text
        if _BEGIN not in text and _END not in text:
            return len(text), "", len(text)
        before, _, rest = text.partition(_BEGIN)
        end = _END_MARK.search(rest)
        if not end or text.count(_BEGIN) > 1 or text.count(_END) > 1:
            raise self.edited_error()
        body = with_line_feeds(rest[: end.start()])
        if end["checksum"] not in (None, _checksum(body)):
            raise self.edited_error()
        if _CONFLICT.search(body):
            raise OffprintError(
                f"{self.path} has a merge conflict, so it was not updated. Keep the lines of both sides."
            )
        return len(before), body, len(before) + len(_BEGIN) + end.end()

    def edited_error(self) -> OffprintError:
        return OffprintError(
            f"{self.path} was edited between Offprint's marks, so it was not updated. "
            "Move your changes outside the marks, and delete the marks with what is left between them."
        )

    def _read_body(self) -> None:
        """Fill in `entries` and the notes above them, and gather what the user typed among them."""
        headings = list(_HEADING.finditer(self.body))
        starts = [heading.start() for heading in headings] + [len(self.body)]
        top_lines = []
        for line in self.body[: starts[0]].split("\n"):
            is_typed = not self._read_note(line) and line.strip()
            top_lines.append(line if is_typed else "")
        self._remarks = list(filter(None, top_lines))
        users_pieces = [with_line_feeds(self._file.text[: self._start]), "\n".join(top_lines)]
        line_number = "".join(users_pieces).count("\n") + 1
        for heading, end in zip(headings, starts[1:], strict=True):
            section = self.body[heading.end() : end]
            text = section.strip()
            is_edited = text and heading["checksum"] not in (None, _checksum(text)[:8])
            checksum = heading["checksum"] if is_edited else ""
            record_key, role = _from_comment(heading["record"]), heading["role"] or ""
            corrected = tuple(heading["corrected"].split("+")) if heading["corrected"] else ()
            said = heading.groupdict("")
            basis = Basis(said["source"], said["date"], corrected, said["library"], said["style"], said["event"])
            self.entries.append(ManagedEntry(_key_in(text), record_key, text, role, checksum, line_number + 1, basis))
            users_pieces.append(section if is_edited else "\n" * section.count("\n"))
            line_number += section.count("\n")
        self.users_text = "".join(users_pieces) + with_line_feeds(self._file.text[self._end :])

    def _read_note(self, line: str) -> bool:
        """Take in one of our comments above the entries. Returns False for any other line."""
        if manuscript := _MANUSCRIPT.fullmatch(line):
            self.manuscripts.append(_from_comment(manuscript[1]))
        elif line.strip() == _SHORT_VENUES:
            self.short_venues = True
        elif style := _STYLE.fullmatch(line.strip()):
            self.style = style[1]
        elif retired := _RETIRED.fullmatch(line):
            self._retired[retired["key"]] = _from_comment(retired["record"]), retired["role"] or ""
        else:
            return False
        return True

    @cached_property
    def parsed(self) -> dict[str, Entry]:
        """The entries between the marks, by key, each with what it inherits and the definitions that it needs."""
        return BibKeys(self.body, definitions([self.users_text])).entries

    def stated(self, key: str) -> Publication | None:
        """What the entry of this key says, if it can be read as a work."""
        return record_of(self.parsed[key], "") if key in self.parsed else None

    @property
    def options(self) -> Options:
        """How the file wants its entries."""
        return Options(short_venues=self.short_venues, entries=self.style)

    @property
    def style_mark(self) -> str:
        """What the comment above an entry says if that is in the file's style. Nothing stands for dblp's."""
        if self.style == DBLP_STYLE:
            return ""
        return f"{TIDY} short" if self.style == TIDY and self.short_venues else self.style

    @property
    def venue_names(self) -> dict[str, str]:
        """The name that the entries in the file's style give each event. Of two that a merge has left, the later."""
        names: dict[str, str] = {}
        for entry in self.entries:
            event, is_ours = entry.basis.event, entry.basis.style == self.style_mark and not entry.is_edited
            if event and is_ours and (record := self.stated(entry.key)):
                names[event] = max(names.get(event, ""), record.book_title or record.venue)
        return names

    @property
    def has_marks(self) -> bool:
        return _BEGIN in self._file.text

    @property
    def is_edited(self) -> bool:
        """Whether the user has typed anything between the marks."""
        return bool(self._remarks) or any(entry.is_edited for entry in self.entries)

    def former_meaning(self, key: str) -> tuple[str, str] | None:
        """The record's key and the role that a key had when its entry was last here."""
        return self._retired.get(_checksum(key))

    def retire(self, entry: ManagedEntry) -> None:
        """Remember the paper of an entry that is dropped, in case its key is cited again."""
        self._retired[_checksum(entry.key)] = entry.record_key, entry.role

    def text_with(self, entries: Iterable[ManagedEntry], users_keys: Iterable[str] = ()) -> str:
        """The whole file with these entries between the marks. A parent is left out if it is among `users_keys`."""
        given, taken = list(entries), {key.lower() for key in users_keys}
        cited = [entry for entry in given if entry.role != PARENT or entry.is_edited]
        parents = [
            entry for entry in (*self.entries, *given) if entry.role == PARENT and entry.key.lower() not in taken
        ]
        written = _with_each_preamble_once(self._fit_to_stay(_with_parents_last(cited, parents)), self.users_text)
        in_use = {_checksum(entry.key) for entry in written}
        lines = [f"% cited by {_in_comment(path)}" for path in self.manuscripts]
        if self.short_venues:
            lines.append(_SHORT_VENUES)
        for key, meaning in sorted(self._retired.items()):
            if key not in in_use:
                lines.append(f"% no longer cited: {key} was {_in_comment(', '.join(filter(None, meaning)))}")
        if self.style != DBLP_STYLE:
            lines.append(f"% with {self.style} entries")
        top = "".join(f"{line}\n" for line in (_BEGIN, *lines, *self._remarks))
        part = "\n".join([top, *(entry.with_heading for entry in written), f"{_END}."])
        if not self.has_marks:
            part = f"\n\n{part}\n" if self._file.text else f"{part}\n"
        return self._file.spliced([Splice(self._start, self._end, part.replace("\n", self._file.line_end))])

    def _fit_to_stay(self, entries: list[ManagedEntry]) -> list[ManagedEntry]:
        """Those that stay as they were read lose their private fields, and take over the preambles of those that go."""
        fit = []
        for entry in entries:
            if entry.line and not entry.is_edited:
                entry = _without_private_fields(entry)
                parsed = self.parsed.get(entry.key)
                for preamble in parsed.preambles if parsed else ():
                    if preamble in self.body and not any(preamble in other.text for other in entries):
                        entry = replace(entry, text=f"{preamble}\n{entry.text}")
            fit.append(entry)
        return fit

    def differs(self, text: str) -> bool:
        return text != self._file.text

    def save(self, text: str) -> None:
        """Put what `text_with` gave in place of the file, unless that is no change."""
        if self.differs(text):
            self._file.save(text)

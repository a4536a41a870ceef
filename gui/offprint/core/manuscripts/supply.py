"""Supply the entries that a manuscript cites and its own bibliographies lack."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from offprint.core.citations.output import Citing
from offprint.core.citations.venue_names import short_name
from offprint.core.errors import OffprintError
from offprint.core.formats import as_typed
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.bib_file import BibFile
from offprint.core.formats.bibtex.bib_keys import BibKeys, are_two_papers
from offprint.core.formats.citation import Citation
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.library.library import Library
from offprint.core.manuscripts import source_text
from offprint.core.manuscripts.bibliographies import UsersEntries, is_same_file
from offprint.core.manuscripts.job import BibJob
from offprint.core.manuscripts.key_lookup import Meanings, is_identifier
from offprint.core.manuscripts.problems import problems_of
from offprint.core.manuscripts.report import KeyReport, ManuscriptReport, Problem, ProblemKind, Status
from offprint.core.manuscripts.shared_files.managed_part import GUESSED, PARENT, ManagedEntry, ManagedPart, entries_for
from offprint.core.manuscripts.shared_files.refreshing import Refresher, is_another_paper, version_to_cite
from offprint.core.manuscripts.syntaxes import reading
from offprint.core.manuscripts.syntaxes.manuscript import Place, Syntax
from offprint.core.progress import Progress, Report, ignore
from offprint.core.records.entry_styles import TIDY
from offprint.core.records.model import BIBTEX, Publication
from offprint.core.system.confinement import is_confined
from offprint.core.system.paths import path_from
from offprint.core.system.watching import stamp_of

DEFAULT_OUTPUT = "offprint.bib"
_KEYS_A_REPORT = 50
_MOST_UNUSED_MATCHED = 2_000  # A larger bibliography is a shared one, of which few entries will ever be cited.


def _checked_output(library: Library, output: Path) -> Path:
    if output.suffix.lower() != ".bib":
        raise OffprintError(f"{output}: the output must be a .bib file")
    for name, record_list in library.lists().lists.items():
        if record_list.file and is_same_file(Path(record_list.file), output):
            named = "a list" if is_confined() else f"the list {name}"  # Another program is not told its name.
            raise OffprintError(f"{output} is tied to {named}. Choose another file for the manuscript.")
    return output


class _Run:
    """One pass over a manuscript and its output."""

    def __init__(self, library: Library, job: BibJob, matches: dict[str, str]) -> None:
        self._library = library
        self._job = job
        self._meanings = Meanings(library, matches)
        self._manuscript = manuscript = reading.read(job.main, job.unsaved)
        if job.only_choices:
            manuscript.cited = {key: [Place(manuscript.main)] for key in job.choices}
        self._syntax = manuscript.syntax
        output = _checked_output(library, job.output or manuscript.folder / DEFAULT_OUTPUT)
        manuscript.stamps[output] = stamp_of(output)
        self._part = ManagedPart(output)
        self._part.style = job.entries or (self._part.style if self._part.has_marks else TIDY)
        self._users = UsersEntries(manuscript, self._part)
        self._written = {entry.key: entry for entry in self._part.entries if entry.key and entry.role != PARENT}
        self._supplied_keys: dict[str, str] = {}  # Those that the output is to hold, by their folded form.
        self._problems: list[Problem] = []
        asked = () if job.short_venues is None else ("venue", "address")
        self._refresher = Refresher(self._part, library, asked)

    def _warn(self, kind: ProblemKind, key: str, text: str) -> None:
        self._problems.append(Problem(kind, text, self._manuscript.cited[key][0], key))

    def _meaning(self, key: str) -> KeyReport:
        """The meaning of a key that the user's own entries lack. What the output says comes before the library."""
        if key in self._job.choices:
            return self._meanings.chosen(key, self._job.choices[key])
        if written := self._written.get(key):
            status = Status.GUESSED if written.role == GUESSED else Status.ADDED
            report = self._meanings.of_record(key, written.record_key, status)
            if report.record and is_another_paper(self._part.stated(key), report.record):
                other = f"{report.match} is now another paper: “{report.record.title}”"
                self._warn(ProblemKind.REPLACED, key, f"{key} keeps its entry, since {other}")
                return KeyReport(key, Status.ADDED, match=written.record_key)
            return report if report.record else KeyReport(key, status, match=written.record_key)
        if former := self._part.former_meaning(key):
            record_key, role = former
            return self._meanings.of_record(key, record_key, Status.GUESSED if role == GUESSED else Status.ADDED)
        report = self._meanings.of_key(key)
        if report.record and self._manuscript.has_unread_bibliography and not is_identifier(key):
            reason = "It may be the key of another paper in the bibliography that could not be read."
            return KeyReport(key, Status.AMBIGUOUS, candidates=(report.record,), reason=reason)
        if report.record and report.status is Status.GUESSED and not self._job.guesses:
            return KeyReport(key, Status.AMBIGUOUS, candidates=(report.record,), reason="Confirm which paper it means.")
        return report

    def _why_unwritable(self, key: str) -> str:
        if not self._syntax.allows(key):
            return f"It has a character that {self._syntax.value} does not allow in a key."
        if rival := self._supplied_keys.get(self._syntax.folded(key)):
            return f"BibTeX ignores case, so it would take this key for {rival}."
        return ""

    def _cited(self, key: str) -> KeyReport:
        """What a cited key means, and whether it can be supplied."""
        if (entry := self._users.get(key)) and are_two_papers(key, entry.key):
            reason = (
                f"BibTeX ignores case, so it would take this key for {entry.key} ({entry.place}), another paper. "
                "Cite this one by its DOI, or without DBLP: in front."
            )
            return KeyReport(key, Status.MISSING, reason=reason)
        if entry:
            record = self._meanings.of_entry(entry)
            return KeyReport(key, Status.PRESENT, match=record.key if record else "", record=record)
        report = self._meaning(key)
        if report.is_open:
            return report
        if reason := self._why_unwritable(key):
            return KeyReport(key, Status.MISSING, candidates=(report.record,) if report.record else (), reason=reason)
        self._supplied_keys[self._syntax.folded(key)] = key
        return report

    def _has_short_venues(self, records: dict[str, Publication]) -> bool:
        """As the job asks, or else as the output says. An older file does not say, but its entries show it."""
        if self._job.short_venues is not None:
            return self._job.short_venues
        if self._part.short_venues or not self._part.has_marks:
            return self._part.short_venues or self._job.short_venues_if_new
        older = [
            old.key for old in self._written.values() if old.key in records and old.is_dblps and not old.basis.source
        ]
        for key, citation in zip(
            older, Citing(self._library, [records[key] for key in older], "bibtex").citations(), strict=True
        ):
            is_paper = citation.record.type == "inproceedings"
            short = short_name(citation.record) if is_paper else citation.record.book_title
            stated = self._part.stated(key)
            if stated and (stated.publisher or stated.editors) and short != citation.record.book_title:
                return (stated.book_title or stated.venue) == short
        return False

    def _entries_for(self, citation: Citation, role: str) -> list[ManagedEntry]:
        flavour = bibtex_writer.STANDARD if self._syntax is Syntax.BIBTEX else bibtex_writer.BIBLATEX
        entries = entries_for(citation, flavour, self._manuscript.reads_links_verbatim, role)
        is_typed = as_typed.typed_in(citation.record, BIBTEX)
        if flavour == bibtex_writer.STANDARD and not is_typed and bibtex_writer.loses_letters(citation.record):
            self._warn(ProblemKind.ABRIDGED, citation.key, f"{citation.key}: {bibtex_writer.TRANSLITERATED}")
        if self._syntax is Syntax.TYPST:
            return [replace(entry, text=latex_writer.for_typst(entry.text)) for entry in entries]
        return entries

    def _entry_of_same_paper(self, key: KeyReport) -> ManagedEntry | None:
        """The entry that the key has in the output, unless the user has just chosen another paper for it."""
        written = self._written.get(key.key)
        if written and key.key in self._job.choices:
            before = self._meanings.of_record(key.key, written.record_key, key.status).record
            is_same_record = before and key.record and before.key == key.record.key
            if not before or not is_same_record or is_another_paper(self._part.stated(key.key), before):
                return None
        return written

    def _fresh_entries(self, cited: list[KeyReport]) -> dict[str, list[ManagedEntry]]:
        """The entries, with any parents, of the supplied keys whose records the library has."""
        supplied = [key for key in cited if key.status in (Status.ADDED, Status.GUESSED) and key.record]
        written = list(map(self._entry_of_same_paper, supplied))
        records = {}
        for key, old in zip(supplied, written, strict=True):
            if key.record:
                records[key.key] = version_to_cite(key.record, old) if old else key.record
        part = self._part
        part.short_venues = self._has_short_venues(records)
        citing = Citing(self._library, records.values(), "bibtex", options=part.options, venue_names=part.venue_names)
        entries = {}
        for key, old, citation in zip(supplied, written, citing.citations(), strict=True):
            whole = as_typed.versions_to_cite(records[key.key], BIBTEX)[0]
            if not old and as_typed.typed_in(whole, BIBTEX) and whole.note and not citation.record.note:
                self._warn(ProblemKind.ABRIDGED, key.key, f"the note of {key.key} may be private, so it was left out")
            write = partial(self._entries_for, role=GUESSED if key.status is Status.GUESSED else "")
            entries[key.key] = self._refresher.entries(citation._replace(key=key.key), old, write)
        return entries

    def _in_another_style(self, cited: list[KeyReport]) -> list[str]:
        """The cited keys whose entries cannot be put in the file's style, since this library lacks their papers."""
        lacking = [self._written.get(key.key) for key in cited if not key.record and key.status is not Status.PRESENT]
        return [old.key for old in lacking if old and old.is_dblps and old.basis.style != self._part.style_mark]

    def _keys_of_other_manuscripts(self) -> set[str] | None:
        """What the other manuscripts that share the output cite; None if that may be anything.

        One that is gone is struck off the output's list, and this one is put on it.
        """
        folder, main = self._part.path.parent, self._manuscript.main
        source = main.with_suffix(".tex") if main.suffix in (".aux", ".bcf") else main
        sharing: set[str] = set()
        keys: set[str] = set()
        is_known = True
        for name in self._part.manuscripts:
            path = folder / name
            if not self._manuscript.first_file([path]) or is_same_file(path, source):
                continue
            sharing.add(name)
            try:
                other = reading.read(path)
                if other.syntax is Syntax.BIBLATEX:
                    UsersEntries(other, self._part)  # It cites the members of its sets too.
            except (OffprintError, OSError):
                is_known = False
                continue
            keys |= other.cited.keys()
            self._manuscript.stamps = other.stamps | self._manuscript.stamps
            is_known = is_known and other.is_whole
        self._part.manuscripts = sorted({*sharing, path_from(folder, source)})
        return keys if is_known else None

    def _keep_or_drop_uncited(self) -> list[KeyReport]:
        """Drop the entries that nothing cites, if they can be made again. Returns those that stay, unused."""
        manuscript, unused = self._manuscript, []
        cited_elsewhere = self._keys_of_other_manuscripts()
        keeps_all = cited_elsewhere is None or manuscript.cites_everything or not manuscript.is_whole
        only_adds = self._job.only_choices or bool(self._job.unsaved) or not self._job.drops
        keeps_all = keeps_all or self._users.lacks_a_file or only_adds
        for key, entry in self._written.items():
            is_users = self._users.get(key) and not only_adds
            if entry.is_edited or is_users or self._syntax.folded(key) in self._supplied_keys:
                continue
            if keeps_all or key in (cited_elsewhere or ()):
                self._supplied_keys[self._syntax.folded(key)] = key
            elif not (record := self._library.get(entry.record_key)) or is_another_paper(
                self._part.stated(key), record
            ):
                self._supplied_keys[self._syntax.folded(key)] = key
                unused.append(KeyReport(key, Status.UNUSED, (Place(self._part.path, entry.line),), entry.record_key))
            elif not is_identifier(key):
                self._part.retire(entry)
        return unused

    def _unused_of_users(self) -> list[KeyReport]:
        if self._manuscript.cites_everything:
            return []
        entries, reports = self._users.unused(self._manuscript.cited), []
        is_matched = self._job.match_unused and len(entries) <= _MOST_UNUSED_MATCHED
        for entry in entries:
            record = self._meanings.of_entry(entry) if is_matched else None
            reports.append(KeyReport(entry.key, Status.UNUSED, (entry.place,), record.key if record else "", record))
        return reports

    def _write(self, cited: list[KeyReport], is_loaded: bool) -> bool:
        """Returns whether the output changes. None is made just to be empty, unless the manuscript needs the file."""
        part, fresh = self._part, self._fresh_entries(cited)
        groups = [fresh.get(key) or [self._written[key]] for key in self._supplied_keys.values()]
        groups += [[entry] for entry in part.entries if entry.is_edited]
        if not groups and not part.has_marks and (part.path.exists() or not is_loaded):
            return False
        groups.sort(key=lambda group: (group[0].key.lower(), group[0].key))
        text = part.text_with((entry for group in groups for entry in group), self._users.keys())
        if not self._job.dry_run and part.differs(text):
            part.save(text)
            self._manuscript.stamps[part.path] = stamp_of(part.path)
        return part.differs(text)

    def _on_their_new_lines(self, unused: list[KeyReport]) -> list[KeyReport]:
        """Writing our part moves the entries in it and below it."""
        output = self._part.path
        moved = {key.key for key in unused if key.places[0].file == output}
        lines = BibKeys(BibFile.read(output).text).lines if moved else {}
        return [
            replace(key, places=(Place(output, lines.get(key.key, 0)),)) if key.key in moved else key for key in unused
        ]

    def run(self, report: Report) -> ManuscriptReport:
        manuscript, output = self._manuscript, self._part.path
        for warning in self._library.warnings():
            manuscript.warn(warning, Place(self._library.folder.path))
        cited = {}
        # A key that has its entry goes first, so that it wins against a new one that differs only in case.
        for number, key in enumerate(sorted(manuscript.cited, key=lambda key: key not in self._written)):
            if number % _KEYS_A_REPORT == 0:
                report(Progress("Looking up keys", number / len(manuscript.cited), number, "keys"))
            cited[key] = replace(self._cited(key), places=tuple(manuscript.cited[key]))
        in_order = [cited[key] for key in manuscript.cited]
        unused = self._unused_of_users() + self._keep_or_drop_uncited()
        is_loaded = any(is_same_file(path, output) for path in manuscript.bibliographies)
        is_needed = any(key.status in (Status.ADDED, Status.GUESSED) for key in in_order)
        changed = self._write(in_order, is_loaded)
        if changed and not self._job.dry_run:
            unused = self._on_their_new_lines(unused)
        return ManuscriptReport(
            main=manuscript.main,
            output=output,
            keys=(*in_order, *unused),
            problems=(*map(Problem.unread, manuscript.notices), *self._problems, *problems_of(self._library, in_order)),
            advice=source_text.how_to_load(manuscript, output) if is_needed and not is_loaded else "",
            changed=changed,
            stamps=manuscript.stamps,
            short_venues=self._part.short_venues,
            entries=self._part.style,
            held_back=(*self._refresher.held_back, *self._in_another_style(in_order)),
            revised=tuple(self._refresher.revised),
            lacks_a_bibliography=self._users.lacks_a_file,
        )


def supply(
    library: Library, job: BibJob, report: Report = ignore, matches: dict[str, str] | None = None
) -> ManuscriptReport:
    """Bring the job's output in step with its manuscript; in a dry run, only say what would come of that.

    `matches` is what earlier runs on this very library found for the user's entries, and gains what this one finds.
    """
    return _Run(library, job, {} if matches is None else matches).run(report)

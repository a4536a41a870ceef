"""The record's title, people, venue and particulars as HTML, with their links."""

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import PurePath

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from offprint.core.records.identifiers import doi_url, record_url
from offprint.core.records.model import DERIVED, GUESSED, STATED, Publication, Signature
from offprint.core.records.names import cited
from offprint.session.citations import IN_BOOK, Details, container, publisher
from offprint.session.lists import STARRED
from offprint.session.people import search_for
from offprint.session.search_text import quoted
from offprint.session.venues import search_for_venue
from offprint.ui.state.state import State
from offprint.ui.widgets.document import Page, paragraphs, toned

_FIRST_NAMES = 16
_LONGEST_ABSTRACT = 6_000
_MOST_ENTRIES = 3
_FEW_MORE = 5  # So few names are shown rather than counted.
_LONGEST_TITLE = 1_000
_DROPPED = "This paper is no longer in dblp. It is kept as it was, for your lists and notes."
_ORDERS = {STATED: "In the order given", DERIVED: "In the order that the key shows", GUESSED: "In a guessed order"}


class RecordText:
    """Writes one part of the record pane. Its links are collected in `page`."""

    def __init__(self, state: State, details: Details, show_everyone: Callable[[], object] | None) -> None:
        """With `show_everyone`, a long list of people is cut short, and ends in a link that calls it."""
        self.page = Page()
        self._state = state
        self._details = details
        self._record = details.whole
        self._show_everyone = show_everyone

    def head(self) -> str:
        """What the first page of the paper would say, and any warning."""
        record = self._record
        title = self._traceable(record.title[:_LONGEST_TITLE], "title", "text")
        return paragraphs(
            f'<span class="title">{title}</span>',
            f"<b>{toned('This paper has been withdrawn.', 'warning')}</b>" if record.withdrawn else "",
            toned(_DROPPED, "warning") if record.dropped else "",
            self._people(record.creators) + self._after_people(),
            self._venue_line(),
            self._citations(),
            self._versions(),
            self._order_warning(),
            self._lists(),
        )

    def own_entries(self) -> str:
        """What the user's own entries add: their abstract and keywords, their file, and their keys."""
        details, parts = self._details, []
        typed = [entry.typed for entry in details.entries]
        if abstract := next((entry.abstract for entry in typed if entry.abstract), ""):
            parts += [toned("Abstract", "caption"), escape(abstract[:_LONGEST_ABSTRACT])]
        if keywords := dict.fromkeys(keyword for entry in typed for keyword in entry.keywords):
            parts.append(toned("Keywords: ", "muted") + escape(", ".join(keywords)))
        if details.document:
            open_file = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(details.document))
            parts.append(
                toned("Your file: ", "muted") + self.page.link(details.document.name, open_file, str(details.document))
            )
        elif file := next((entry.file for entry in typed if entry.file), ""):
            parts.append(toned(f"Your entry links to {file}, which is no document on this computer.", "muted"))
        for entry in details.entries[:_MOST_ENTRIES]:
            key = f" as {entry.key}" if entry.key else ""
            parts.append(toned(f"In your {PurePath(entry.source_file).name}{key}.", "muted"))
        if details.record.linked:
            dblps = self.page.link("Copy dblp's version", self._state.commands.runner("copy_dblp"))
            parts.append(toned("Linked to dblp's record. ", "muted") + dblps)
        return paragraphs(*parts)

    def particulars(self) -> str:
        """Every field, each label leading to the triples that it came from."""
        record, page, details = self._record, self.page, self._details
        in_book = record.type in IN_BOOK and container(record) != record.venue_name
        book = self._record_link(details.parent, container(record)) if in_book else ""
        rows = (
            ("Authors", "authors", _ORDERS[record.order] if record.authors else ""),
            ("Type", "type", escape(record.type_label)),
            ("Venue", "venue", escape(record.venue_name)),
            ("Held with", "joint_venues", ", ".join(self._venue_link(*venue) for venue in details.joint_venues)),
            ("Year", "year", str(record.year or "")),
            ("In", "part_of" if details.parent else "book_title", book),
            ("Editors", "editors", self._people(record.editors)),
            ("Series", "series", escape(record.series)),
            ("Volume", "volume", escape(record.volume)),
            ("Number", "number", escape(record.number)),
            ("Article", "", escape(record.extra("eid"))),
            ("Pages", "pages", escape(record.pages.replace("-", "–"))),
            ("Publisher", "school" if record.school else "publisher", escape(publisher(record))),
            ("DOI", "doi", record.doi and page.web_link(record.doi, doi_url(record.doi))),
            ("Link", "url", page.web_link(record.url, record.url)),
            ("dblp", "", "" if record.is_local else page.web_link(record.key, record_url(record.key))),
        )
        cells = []
        for label, field, value in rows:
            if value:
                heading = self._traceable(label, field, "muted") if field else toned(label, "muted")
                cells.append(f"<tr><td nowrap>{heading}</td><td>{value}</td></tr>")
        hint = toned("Click a label to see the triples that it comes from.", "muted")
        return f'<table cellspacing="0">{"".join(cells)}</table>{paragraphs(hint)}'

    def _traceable(self, text: str, field: str, tone: str) -> str:
        trace = partial(self._state.navigation.field_chosen.emit, field)
        link = self.page.link(text, trace, "Show where this comes from", tone)
        return link + toned(" ✎", "warning") if field in self._record.corrected else link

    def _visit(self, signature: Signature) -> None:
        state, key = self._state, self._record.key

        async def go() -> None:
            if state.library.current:
                handle = await state.tasks.read(state.library.current.people.signer, key, signature)
                state.navigation.go(search_for(handle))

        state.tasks.restart("visit", go)

    def _people(self, people: tuple[Signature, ...]) -> str:
        is_cut = self._show_everyone and len(people) >= _FIRST_NAMES + _FEW_MORE
        links = []
        for person in people[:_FIRST_NAMES] if is_cut else people:
            link = self.page.link(cited(person.name), partial(self._visit, person), person.name)
            links.append(link + toned("?", "warning") if person.uncertain else link)
        if self._show_everyone and is_cut:
            links.append(self.page.link(f"and {len(people) - len(links):,} more…", self._show_everyone, tone="muted"))
        return ", ".join(links)

    def _after_people(self) -> str:
        if self._record.partial:
            return " and others"
        return toned(" (editors)", "muted") if self._record.creators and not self._record.authors else ""

    def _venue_link(self, value: str, name: str, year: int | None = None) -> str:
        go = partial(self._state.navigation.go, search_for_venue(value, year), self._record.key)
        return self.page.link(name, go, "Show this edition" if year else "Show this venue")

    def _venue_line(self) -> str:
        """Such as `J. ACM 64(3), 2017, pp. 1–20`."""
        record, place = self._record, ""
        is_edition = record.type in ("inproceedings", "proceedings") and bool(record.year and record.venue_name)
        if record.school:
            place = toned(f"{record.type_label}, {record.school}", "muted")
        elif record.venue_name:
            name = f"{record.venue_name} {record.year}" if is_edition else record.venue_name
            place = self._venue_link(self._details.venue_value, name, record.year if is_edition else None)
        rest = ""
        if record.eprint:
            rest = f" arXiv:{record.eprint},"
        elif record.type == "article" and record.volume:
            rest = f" {record.volume}({record.number})," if record.number else f" {record.volume},"
        if record.year:
            rest += "," if is_edition and not record.school else f" {record.year},"
        if record.pages:
            rest += f" {'pp.' if '-' in record.pages else 'p.'}\xa0{record.pages.replace('-', '–')}"
        line = place + toned(rest.removesuffix(","), "muted") if rest else place
        if record.open_url:
            line += toned(" · ", "muted") + self.page.web_link("Open\xa0access", record.open_url)
        return line

    def _citations(self) -> str:
        count, origin = self._record.citations, self._details.counted_by
        return "" if count is None else f"Cited by {count:,}" + toned(f" · {origin}", "muted")

    def _record_link(self, record: Publication | None, text: str) -> str:
        if not record:
            return escape(text)
        show = partial(self._state.navigation.go, text=f"key:{record.key}", key=record.key)
        return self.page.link(text, show, record.key)

    def _versions(self) -> str:
        links = []
        for version in self._details.versions:
            link = self._record_link(version, f"{version.venue_name} {version.year or ''}".strip())
            links.append(link + toned(" (withdrawn)", "warning") if version.withdrawn else link)
        if not links:
            return ""
        is_preprint = self._record.type == "preprint"
        lead = toned("Since published in ", "warning") if is_preprint else toned("Preprint: ", "muted")
        return lead + ", ".join(links)

    def _order_warning(self) -> str:
        if self._record.order != GUESSED or not self._record.authors:
            return ""
        ways = [self.page.link("Correct it", self._state.commands.runner("correct"))]
        if not self._record.is_local:
            ways.append(self.page.link("complete it from dblp", self._state.commands.runner("complete")))
        return (
            toned("The author order is partly a guess, at the names marked “?”. ", "warning") + " or ".join(ways) + "."
        )

    def _lists(self) -> str:
        links = []
        for name, keys in self._state.library.lists.keys.items():
            if name != STARRED and self._record.key in keys:
                links.append(self.page.link(name, partial(self._state.navigation.go, text=f"list:{quoted(name)}")))
        return toned("In your lists: ", "muted") + ", ".join(links) if links else ""

"""The selected record, set like a reference."""

from dataclasses import dataclass
from functools import partial
from html import escape

from offprint.core.citations.citation import IN_BOOK, completed, container, publisher
from offprint.core.citations.output import Citing
from offprint.core.errors import OffprintError, explain
from offprint.core.library.library import Library
from offprint.core.people.identity import handle_of
from offprint.core.records.identifiers import doi_url, record_url
from offprint.core.records.model import DERIVED, GUESSED, Publication, Signature
from offprint.core.records.names import cited
from offprint.ui.state.navigation import PERSON, RECORD, VENUE
from offprint.ui.state.state import State
from offprint.ui.widgets.document import Document, Page, paragraphs, toned

_FIRST_NAMES = 24
_LONGEST_PREVIEW = 4_000
_LONGEST_TITLE = 1_000


@dataclass(frozen=True)
class _Details:
    own: Publication
    whole: Publication  # Completed from its proceedings.
    parent: Publication | None
    versions: list[Publication]
    joint: list[tuple[str, str]]  # The key and label of each other venue of a joint event.
    format_label: str
    preview: str  # HTML.


def _details(library: Library, record: Publication, format_name: str, key_style: str) -> _Details:
    parent = library.get(record.part_of) if record.part_of and record.type in IN_BOOK else None
    try:
        citing = Citing(library, [record], format_name, key_style)
        copied, label = citing.preview(), citing.format.label
        text = copied.text if len(copied.text) < _LONGEST_PREVIEW else copied.text[:_LONGEST_PREVIEW] + "…"
        text = text.replace(" and\n" + " " * 18, " and ")
        lines = (" = ".join(part.rstrip() for part in line.split(" = ", 1)) for line in text.splitlines())
        preview = paragraphs(copied.html) or "".join(f'<div class="code">{escape(line)}</div>' for line in lines)
    except (OffprintError, OSError) as error:
        label, preview = "Citation", paragraphs(toned(explain(error), "warning"))
    venues, joint = library.venues, []
    for key in record.joint_venues:
        number = venues.number(key)
        joint.append((key, key if number is None else venues.label(number)))
    return _Details(record, completed(record, parent), parent, library.versions(record), joint, label, preview)


class RecordPane(Document):
    def __init__(self, state: State) -> None:
        super().__init__("Record")
        self._state = state
        for signal in (state.selection.record_changed, state.library.changed, state.library.lists_changed):
            signal.connect(self._load)
        state.settings.changed.connect(lambda name: self._load() if name in ("copy_format", "key_style") else None)
        self._show(None)

    def _load(self) -> None:
        state, own = self._state, self._state.settings

        async def load() -> None:
            library, record = state.library.current, state.selection.record
            self._show(
                await state.tasks.read(_details, library, record, own.copy_format, own.key_style)
                if library and record
                else None
            )

        state.tasks.restart(self, load)

    def _visit(self, record: Publication, signature: Signature) -> None:
        state = self._state

        def find(library: Library) -> str:
            person = library.people.of_signature(record.key, signature)
            return signature.name if person is None else handle_of(library, person)

        async def go() -> None:
            if state.library.current:
                state.navigation.go(PERSON, await state.tasks.read(find, state.library.current))

        state.tasks.restart("visit", go)

    def _people(self, page: Page, details: _Details, people: tuple[Signature, ...], everyone: bool) -> str:
        links = [
            page.link(cited(own.name), partial(self._visit, details.own, own), own.name)
            + (toned("?", "warning") if own.uncertain else "")
            for own in (people if everyone or len(people) < _FIRST_NAMES + 5 else people[:_FIRST_NAMES])
        ]
        if len(links) < len(people):
            links.append(
                page.link(f"and {len(people) - len(links):,} more…", partial(self._show, details, True), tone="muted")
            )
        return ", ".join(links)

    def _label(self, page: Page, record: Publication, text: str, field: str, tone: str = "muted") -> str:
        trace = partial(self._state.navigation.field_chosen.emit, field)
        mark = toned(" ✎", "warning") if field in record.corrected else ""
        return page.link(text, trace, "Show where this comes from", tone) + mark

    def _rows(self, page: Page, details: _Details, everyone: bool) -> str:
        state, record = self._state, details.whole
        venue = record.venue_name and page.link(
            record.venue_name, partial(state.navigation.go, VENUE, record.venue_key), "Show this venue"
        )
        book = container(record) if record.type in IN_BOOK and container(record) != record.venue_name else ""
        joint = [
            page.link(name, partial(state.navigation.go, VENUE, key), "Show this venue") for key, name in details.joint
        ]
        lists = [name for name, keys in state.library.lists.keys.items() if record.key in keys]
        rows = (
            ("Venue", "venue", venue),
            ("Held with", "joint_venues", ", ".join(joint)),
            ("Year", "year", str(record.year or "")),
            ("In", "part_of" if details.parent else "book_title", self._record_link(page, details.parent, book)),
            ("Editors", "editors", self._people(page, details, record.editors, everyone)),
            ("Series", "series", escape(record.series)),
            ("Volume", "volume", escape(record.volume)),
            ("Number", "number", escape(record.number)),
            ("Pages", "pages", escape(record.pages.replace("-", "–"))),
            ("Publisher", "school" if record.school else "publisher", escape(publisher(record))),
            ("Type", "type", escape(record.type_label)),
            ("DOI", "doi", record.doi and page.web_link(record.doi, doi_url(record.doi))),
            ("Link", "url", "" if record.url == record.open_url else page.web_link(record.url, record.url)),
            ("Open access", "", record.open_url and page.web_link(record.open_url, record.open_url)),
            ("dblp", "", "" if record.is_local else page.web_link(record.key, record_url(record.key))),
            ("Key", "", escape(record.cite_key)),
            ("Lists", "", escape(", ".join(lists))),
        )
        cells = (
            f"<tr><td nowrap>{self._label(page, record, text, field) if field else toned(text, 'muted')}</td>"
            f"<td>{value}</td></tr>"
            for text, field, value in rows
            if value
        )
        return f'<table cellspacing="0">{"".join(cells)}</table>'

    def _record_link(self, page: Page, record: Publication | None, text: str) -> str:
        if not record or not text:
            return escape(text)
        return page.link(
            text, partial(self._state.navigation.go, RECORD, text=f"key:{record.key}", key=record.key), record.key
        )

    def _order_note(self, page: Page, record: Publication) -> str:
        if not record.authors:
            return ""
        origin = self._label(page, record, "Trace the names", "authors", "")
        if record.order == GUESSED:
            ways = [page.link("Correct it", self._state.commands.runner("correct"))]
            ways += (
                [] if record.is_local else [page.link("complete it from dblp", self._state.commands.runner("complete"))]
            )
            warning = toned("The author order is guessed at the places marked ?. ", "warning")
            return f"{warning}{' or '.join(ways)}. {origin}"
        how = "derived from the key" if record.order == DERIVED else "stated"
        return toned(f"Order {how}. ", "muted") + origin

    def _show(self, details: _Details | None, everyone: bool = False) -> None:
        if not details:
            self.show_page(
                paragraphs(toned("No record selected", "heading"), toned("Choose a row in the table.", "muted"))
            )
            return
        page, record = Page(), details.whole
        title = self._label(page, record, record.title[:_LONGEST_TITLE], "title", "text")
        versions = [
            self._record_link(page, own, f"{own.venue_name} {own.year or ''}".strip())
            + (toned(" (withdrawn)", "warning") if own.withdrawn else "")
            for own in details.versions
        ]
        lead = toned("Published as ", "warning") if record.type == "preprint" else toned("Preprint: ", "muted")
        text = paragraphs(
            f'<span class="title">{title}</span>',
            f"<b>{toned('This paper has been withdrawn.', 'warning')}</b>" if record.withdrawn else "",
            self._people(page, details, record.authors, everyone) + " and others" * record.partial,
            self._order_note(page, record),
            lead + ", ".join(versions) if versions else "",
        )
        text += self._rows(page, details, everyone)
        actions = (
            page.link(name, self._state.commands.runner(action))
            for name, action in (("Copy", "copy"), ("Correct…", "correct"))
        )
        text += (
            "<hr>" + paragraphs(" &nbsp; ".join([toned(details.format_label, "heading"), *actions])) + details.preview
        )
        self.show_page(text, page)

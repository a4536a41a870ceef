"""Complete a citation, show its reference, and find its entry."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from lsprotocol import types

from offprint.core.records.model import Publication
from offprint.core.records.names import byline
from offprint.lsp.documents import Document, Span
from offprint.lsp.drafts import Draft, Drafts

if TYPE_CHECKING:
    from offprint.session.manuscripts import CitableEntry, CiteKeys

CITE = "offprint.cite"  # The command that supplies a paper. It takes the main file, the key and the record's key.
_MOST_FOUND = 10
_MOST_OWN = 50
_MOST_PEOPLE = 12


def cite_command(draft: Draft, key: str, record: Publication) -> types.Command:
    return types.Command("Supply the entry", CITE, arguments=[str(draft.main), key, record.key])


def described(record: Publication, most_people: int = 2) -> str:
    """Who wrote a paper, and where and when it appeared."""
    return ", ".join(filter(None, (byline(record, most_people), f"{record.venue_name} {record.year_label}".strip())))


def _reference(record: Publication) -> types.MarkupContent:
    lines = (record.marked_title, described(record, _MOST_PEOPLE), record.link)
    return types.MarkupContent(types.MarkupKind.PlainText, "\n".join(filter(None, lines)))


def key_edit(document: Document, keys: CiteKeys, span: Span, key: str) -> tuple[Span, str]:
    """What to replace, and by what, to put a key in place of the words in `span`. Some keys cannot follow an `@`."""
    written = keys.as_cited(key)
    if document.text.endswith("@", 0, span.start) and written not in (key, f"@{key}"):
        return Span(span.start - 1, span.end), written
    return span, key


def _choices(
    drafts: Drafts, draft: Draft, keys: CiteKeys, words: str
) -> Iterator[tuple[str, Publication | None, types.Command | None]]:
    """The key, the paper and any command of each choice.

    The manuscript's entries that show the words come first. The library's papers follow in the order of the search,
    those that have an entry too, since such a one may fit only loosely.
    """
    own = {entry.key: entry for entry in keys.entries_with(words)[:_MOST_OWN]}
    for entry in sorted(own.values(), key=lambda entry: entry.key != words):
        yield entry.key, entry.stated, None
    for record in drafts.session.find(words)[:_MOST_FOUND] if words.strip() else ():
        if not (held := keys.entry_for(record)):
            key = draft.offer(keys, record, words)
            yield key, record, cite_command(draft, key, record)
        elif held.key not in own:
            own[held.key] = held
            yield held.key, held.stated, None


def complete(drafts: Drafts, document: Document, position: types.Position) -> types.CompletionList | None:
    """None outside a citation, where other servers have their say."""
    cursor = document.offset(position)
    typed = drafts.session.manuscripts.citation_at(document.path, document.text, cursor)
    if not typed or not (draft := drafts.of(document)):
        return None
    keys = drafts.recent_keys(draft)
    first, space, _ = typed.words.partition(" ")
    if space and document.text.endswith("@", 0, typed.start) and (keys.entry(first) or first in draft.accepted):
        return None  # The sentence goes on after a citation.
    drafts.completed_in[document.path] = draft
    range_of = cache(document.range)
    items = []
    for number, (key, record, command) in enumerate(_choices(drafts, draft, keys, typed.words)):
        span, text = key_edit(document, keys, Span(typed.start, typed.end), key)
        item = types.CompletionItem(
            label=record.marked_title if record and record.title else key,
            label_details=types.CompletionItemLabelDetails(description=described(record, 1)) if record else None,
            kind=types.CompletionItemKind.Reference,
            detail=key,
            documentation=_reference(record) if record else None,
            filter_text=document.text[span.start : cursor] or key,  # Editors filter again, by what was typed.
            sort_text=f"{number:03}",
            text_edit=types.TextEdit(range_of(span), text),
            command=command,
        )
        items.append(item)
    return types.CompletionList(is_incomplete=True, items=items)


def accepted_keys(drafts: Drafts, draft: Draft, before: Document, after: Document) -> list[str]:
    """The offered keys that one change has put into a citation. A key that is typed out was not chosen."""
    replaced, inserted = before.difference(after.text)
    if len(inserted) < (1 if replaced.end > replaced.start else 2):
        return []
    start, end = replaced.start, replaced.start + len(inserted)
    lines = Span(after.line(after.position(start).line).start, after.line(after.position(end).line).end)
    accepted = []
    for word in re.compile(r"\w(?:[:./-]?\w)*+").finditer(after.text, *lines):
        if word[0] in draft.offered and word.start() < end and word.end() > start:
            typed = drafts.session.manuscripts.citation_at(after.path, after.text, word.end())
            if typed and typed.words == word[0]:
                accepted.append(word[0])
    return accepted


def _entry_at(drafts: Drafts, document: Document, position: types.Position) -> tuple[CitableEntry, Span] | None:
    if not (draft := drafts.of(document)):
        return None
    keys, cursor = drafts.read_keys(draft), document.offset(position)
    for key in keys.cited:
        for span in document.spans_of(key, document.line(position.line)):
            if span.start - 1 <= cursor <= span.end and (entry := keys.entry(key)):
                return entry, span
    return None


def hover(drafts: Drafts, document: Document, position: types.Position) -> types.Hover | None:
    found = _entry_at(drafts, document, position)
    if not found or not (record := found[0].stated):
        return None
    return types.Hover(_reference(record), document.range(found[1]))


def definition(drafts: Drafts, document: Document, position: types.Position) -> types.Location | None:
    if not (found := _entry_at(drafts, document, position)):
        return None
    place = found[0].place
    start = types.Position(max(place.line - 1, 0), 0)
    return types.Location(place.file.as_uri(), types.Range(start, start))

"""Mark what is wrong with a manuscript's citations, and offer to settle it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from offprint.core.records.model import Publication
from offprint.lsp.citations import cite_command, described, key_edit
from offprint.lsp.documents import Document, Span
from offprint.lsp.drafts import Draft, Drafts
from offprint.session.manuscripts import KeyReport, ManuscriptReport, ProblemKind, Status

_MOST_SUGGESTED = 3
_Severity = types.DiagnosticSeverity


class Mark(NamedTuple):
    """A diagnostic, with the key that it is about."""

    diagnostic: types.Diagnostic
    span: Span
    key: KeyReport | None = None
    better: Publication | None = None


def diagnostic(document: Document, span: Span, code: str, text: str, severity: _Severity) -> types.Diagnostic:
    return types.Diagnostic(document.range(span), text, severity, str(code), source="offprint")


def _spans(document: Document, key: KeyReport) -> Iterator[Span]:
    """Where a document cites a key. If a macro hides the key, that is the whole line."""
    for place in dict.fromkeys(key.places):
        if place.file == document.path:
            line = document.line(max(place.line - 1, 0))
            yield from list(document.spans_of(key.key, line)) or [line]


def marks(document: Document, report: ManuscriptReport) -> Iterator[Mark]:
    """What is wrong in one document of the manuscript."""
    by_key = {key.key: key for key in report.keys if key.status is not Status.UNUSED}
    for key in report.open_keys:
        text = f"{key.key} is {key.status}. {key.reason}".strip()
        for span in _spans(document, key):
            yield Mark(diagnostic(document, span, key.status, text, _Severity.Error), span, key)
    for problem in report.problems:
        severity = _Severity.Information if problem.kind is ProblemKind.PUBLISHED else _Severity.Warning
        about = by_key.get(problem.key)
        spans = list(_spans(document, about)) if about else []
        if not about and problem.place.file == document.path:
            spans.append(document.line(max(problem.place.line - 1, 0)))
        for span in spans:
            yield Mark(diagnostic(document, span, problem.kind, problem.text, severity), span, about, problem.better)
    supplied = [key for key in by_key.values() if key.status in (Status.ADDED, Status.GUESSED)]
    for span in _spans(document, supplied[0]) if report.advice and supplied else ():
        yield Mark(diagnostic(document, span, "not loaded", report.advice, _Severity.Warning), span)


class Remedies:
    """The code actions for the marks of one document."""

    def __init__(self, drafts: Drafts, draft: Draft, document: Document) -> None:
        self._drafts = drafts
        self._draft = draft
        self._document = document
        self._keys = drafts.recent_keys(draft)

    def _renaming(self, old: KeyReport, key: str) -> types.WorkspaceEdit:
        """The edit that cites another key wherever this one is cited."""
        changes = {}
        for path in {place.file for place in old.places}:
            document = self._drafts.document_at(path, self._document)
            spans = [span for span in _spans(document, old) if document.text[span.start : span.end] == old.key]
            edits = [key_edit(document, self._keys, span, key) for span in spans]
            changes[document.uri] = [types.TextEdit(document.range(span), text) for span, text in edits]
        return types.WorkspaceEdit(changes)

    def _citing(self, old: KeyReport, record: Publication, keeps_key: bool) -> types.CodeAction:
        """Cite this paper: by its entry if it has one, else under the same key or a new one."""
        title = f"Cite “{record.marked_title}”, {described(record)}"
        entry = self._keys.entry_for(record, any_version=old.is_open)
        if entry and entry.key != old.key:
            return types.CodeAction(f"{title}, as {entry.key}", edit=self._renaming(old, entry.key))
        if keeps_key:
            return types.CodeAction(title, command=cite_command(self._draft, old.key, record))
        self._drafts.completed_in[self._document.path] = self._draft
        key = self._draft.offer(self._keys, record)
        return types.CodeAction(title, edit=self._renaming(old, key), command=cite_command(self._draft, key, record))

    def _removing(self, span: Span) -> types.CodeAction:
        """Take a key out, with its `@` and the separator between it and the next or the last key."""
        text = self._document.text
        start, end = span.start - text.endswith("@", 0, span.start), span.end
        if after := re.compile(r";[ \t]*+(?=@)" if start < span.start else r"[ \t]*+,[ \t]*+").match(text, end):
            end = after.end()
        elif before := re.search(r"[,;][ \t]*+\Z", text[max(start - 20, 0) : start]):
            start -= len(before[0])
        edit = types.TextEdit(self._document.range(Span(start, end)), "")
        return types.CodeAction("Remove this key", edit=types.WorkspaceEdit({self._document.uri: [edit]}))

    def actions(self, mark: Mark) -> Iterator[types.CodeAction]:
        key, code = mark.key, mark.diagnostic.code
        if not key:
            return
        if key.is_open:
            for record in key.candidates or self._drafts.session.find(key.key)[:_MOST_SUGGESTED]:
                yield self._citing(key, record, keeps_key=key.status is Status.AMBIGUOUS)
        elif mark.better:
            yield self._citing(key, mark.better, keeps_key=False)
        elif code == ProblemKind.DOUBTFUL and key.record:
            yield self._citing(key, key.record, keeps_key=True)
        elif code == ProblemKind.DUPLICATE and key.record:
            for entry in self._keys.entries_for(key.record):
                if entry.key != key.key:
                    yield types.CodeAction(f"Cite it as {entry.key}", edit=self._renaming(key, entry.key))
        elif code == ProblemKind.WITHDRAWN and self._document.text[mark.span.start : mark.span.end] == key.key:
            yield self._removing(mark.span)

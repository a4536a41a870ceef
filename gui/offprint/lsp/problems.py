"""The diagnostics and code actions of any open document."""

from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types

from offprint.core.errors import Cancelled, OffprintError, explain
from offprint.core.progress import Progress
from offprint.lsp import bib_problems, key_problems
from offprint.lsp.documents import Document, Span
from offprint.lsp.drafts import Drafts
from offprint.session.checking import Review
from offprint.session.manuscripts import ManuscriptReport


class Problems:
    """Keeps what was last found, to tell when that is out of date."""

    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts
        self._session = drafts.session
        self._reviews: dict[str, tuple[Document, object, Review]] = {}
        self._reports: dict[Path, ManuscriptReport] = {}
        self._library: object = None
        self._reported: object = None  # The documents that the reports are of.

    def are_stale(self) -> bool:
        """Whether the library or a manuscript's file has changed since `everywhere`."""
        reports = list(self._reports.values())
        return self._library != self._session.stamps(False) or any(old.is_stale() for old in reports)

    def _review(self, document: Document) -> Review:
        """Raises Cancelled as soon as the document is changed or closed."""

        def stop_if_changed(_: Progress) -> None:
            if self._drafts.documents.get(document.uri) is not document:
                raise Cancelled

        library, kept = self._session.stamps(False), self._reviews.get(document.uri)
        if not kept or kept[:2] != (document, library):
            review = self._session.check_unsaved(document.path, document.text, stop_if_changed)
            kept = self._reviews[document.uri] = document, library, review
        return kept[2]

    def _diagnostics(self, document: Document, reports: dict[Path, ManuscriptReport]) -> list[types.Diagnostic]:
        if document.is_bib:
            return list(bib_problems.diagnostics(document, self._review(document))) if "@" in document.text else []
        draft = self._drafts.of(document)
        if draft and draft.main not in reports:
            self._drafts.read_keys(draft)
        if not draft or not self._drafts.is_scholarly(draft, document):
            return []
        if draft.main not in reports:
            reports[draft.main] = self._drafts.report(draft)
        return [mark.diagnostic for mark in key_problems.marks(document, reports[draft.main])]

    def everywhere(self) -> Iterator[tuple[Document, list[types.Diagnostic]]]:
        """The diagnostics of each open document. A failure is one of them. The slow .bib files come last."""
        self._library = self._session.stamps(False)
        self._reports, self._reported = {}, self._drafts.documents
        for document in sorted(self._drafts.documents.values(), key=lambda document: document.is_bib):
            try:
                yield document, self._diagnostics(document, self._reports)
            except Cancelled:
                continue
            except (OffprintError, OSError) as error:
                severity = types.DiagnosticSeverity.Error
                yield (
                    document,
                    [key_problems.diagnostic(document, document.line(0), "failed", explain(error), severity)],
                )

    def actions(self, document: Document, selection: types.Range) -> list[types.CodeAction]:
        """What would settle the problems in the selection, or else on its lines."""
        asked = Span(document.line(selection.start.line).start, document.line(selection.end.line).end)
        if document.is_bib:
            return list(bib_problems.actions(document, self._review(document), asked)) if "@" in document.text else []
        draft = self._drafts.of(document)
        if not draft or not self._drafts.is_scholarly(draft, document):
            return []
        is_current = self._reported is self._drafts.documents and not self.are_stale()  # Editors ask at each move.
        report = self._reports.get(draft.main) if is_current else None
        marks = list(key_problems.marks(document, report or self._drafts.report(draft)))
        selected = Span(document.offset(selection.start), document.offset(selection.end))
        actions = []
        for mark in _touching(marks, selected) or _touching(marks, asked):
            for action in key_problems.Remedies(self._drafts, draft, document).actions(mark):
                action.kind, action.diagnostics = types.CodeActionKind.QuickFix, [mark.diagnostic]
                actions.append(action)
        return actions


def _touching(marks: list[key_problems.Mark], span: Span) -> list[key_problems.Mark]:
    return [mark for mark in marks if mark.span.start <= span.end and span.start <= mark.span.end]

"""Mark what `check` finds in a .bib file, and offer its fixes as edits, which the editor makes."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from offprint.lsp.citations import described
from offprint.lsp.documents import Document, Span
from offprint.lsp.key_problems import diagnostic
from offprint.session.checking import OK, PUBLISHED, Difference, Finding, Merge, Review, fixed, merges

_Severity = types.DiagnosticSeverity


def _change(difference: Difference) -> str:
    return f"{difference.field}: “{difference.theirs}” → “{difference.ours}”"


def _diagnostic(document: Document, finding: Finding) -> types.Diagnostic | None:
    if finding.status == OK and not finding.is_problem:
        return None
    changes = [_change(difference) for difference in finding.differences if not difference.optional]
    text = "\n".join(filter(None, (f"{finding.entry.key}: {finding.status}. {finding.remark}".strip(), *changes)))
    is_news = not finding.is_problem or (finding.status == PUBLISHED and not finding.errors)
    severity = _Severity.Information if is_news else _Severity.Warning
    return diagnostic(document, document.line(max(finding.line - 1, 0)), finding.status, text, severity)


def diagnostics(document: Document, review: Review) -> Iterator[types.Diagnostic]:
    for problem in review.problems:
        line = document.line(max(problem.line - 1, 0))
        severity = _Severity.Warning if problem.warning else _Severity.Error
        yield diagnostic(document, line, "unreadable", problem.cause, severity)
    yield from filter(None, (_diagnostic(document, finding) for finding in review.findings))


def _ways_to_fix(review: Review, finding: Finding) -> Iterator[tuple[str, Sequence[Difference], Sequence[Merge]]]:
    if finding.fixes:
        yield f"Fix {', '.join(change.field for change in finding.fixes)}", finding.fixes, ()
    for change in finding.left_to_user:
        yield f"Change {_change(change)}. {change.caution}".strip(), finding.with_companions([change]), ()
    for candidate in finding.candidates:
        if errors := [change for change in candidate.differences if not change.optional]:
            yield f"Make it “{candidate.record.marked_title}”, {described(candidate.record)}", errors, ()
    for merge in merges(review) if finding.repeats else ():
        if finding.entry in merge.removed:
            removed = ", ".join(entry.key for entry in merge.removed)
            yield f"Merge {removed} into {merge.kept.key}, and leave the citations to you", (), [merge]


def actions(document: Document, review: Review, asked: Span) -> Iterator[types.CodeAction]:
    """The fixes of the entries that the selection touches."""
    for finding in review.findings:
        entry = finding.entry
        mark = _diagnostic(document, finding) if entry.start <= asked.end and asked.start <= entry.end else None
        if not mark or not review.file:
            continue
        for title, differences, merged in _ways_to_fix(review, finding):
            span, text = document.difference(fixed(review.file, [(entry, differences)], merged).decode())
            edit = types.WorkspaceEdit({document.uri: [types.TextEdit(document.range(span), text)]})
            yield types.CodeAction(title, types.CodeActionKind.QuickFix, [mark], edit=edit)

"""Answer an editor over standard input and output. The request loop only keeps the texts; threads do the work."""

import asyncio
import json
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcParseError
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from offprint.core.errors import Cancelled, OffprintError, explain
from offprint.lsp import citations
from offprint.lsp.documents import Document
from offprint.lsp.drafts import Drafts
from offprint.lsp.problems import Problems
from offprint.session import Session
from offprint.version import __version__

Answer = TypeVar("Answer")

_PAUSE_SECONDS = 0.3  # In typing, before the diagnostics follow.
_LOOK_SECONDS = 1  # Between looks at the library and the files that are not open.
_SWITCH_SECONDS = 0.0005  # So that a check in the background hardly holds up a completion.
_TRIGGERS = ["{", ",", "@", "<", " "]


class _Protocol(LanguageServerProtocol):
    """pygls' protocol, without its copy of the texts, and with an answer to every request."""

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Iterator[object]:
        """In applying a change to its copy, pygls would alter the positions that it takes to be past a line's end."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException:
            error = JsonRpcInvalidParams(f"The parameters of {data.get('method')} are malformed.")
            if "id" in data and "method" in data:
                self.refuse(data["id"], error)
            raise error from None

    def refuse(self, request: object, error: JsonRpcException) -> None:
        self._send_data({"jsonrpc": "2.0", "id": request, "error": {"code": error.code, "message": error.message}})


class _Server(LanguageServer):
    """Serves one editor."""

    def __init__(self, session: Session) -> None:
        super().__init__("offprint", __version__, protocol_cls=_Protocol)
        self._session = session
        self._drafts = Drafts(session)
        self._problems = Problems(self._drafts)
        self._writer = ThreadPoolExecutor(1)  # Writes go in turn, and are finished before the program ends.
        self._is_edited = asyncio.Event()
        self._told: set[str] = set()
        self._tasks: set[asyncio.Future[Any]] = set()
        self._register(types.INITIALIZED, self._initialized)
        self._register(types.TEXT_DOCUMENT_DID_OPEN, self._opened)
        self._register(types.TEXT_DOCUMENT_DID_CHANGE, self._changed)
        self._register(types.TEXT_DOCUMENT_DID_SAVE, self._saved)
        self._register(types.TEXT_DOCUMENT_DID_CLOSE, self._closed)
        self._register(types.SHUTDOWN, self._shutting_down)
        options = types.CompletionOptions(trigger_characters=_TRIGGERS)
        self._register_at_cursor(types.TEXT_DOCUMENT_COMPLETION, citations.complete, options)
        self._register_at_cursor(types.TEXT_DOCUMENT_HOVER, citations.hover)
        self._register_at_cursor(types.TEXT_DOCUMENT_DEFINITION, citations.definition)

        @self.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
        async def actions(params: types.CodeActionParams) -> list[types.CodeAction] | None:
            document = self._drafts.documents.get(params.text_document.uri)
            return await self._answer(self._problems.actions, document, params.range) if document else None

        @self.command(citations.CITE)
        async def cite(main: str, key: str, record_key: str) -> None:
            await self._write(self._drafts.pin, self._drafts.at(Path(main)), key, record_key)

    def _register(self, method: str, handle: Callable[[Any], None]) -> None:
        self.feature(method)(lambda params: handle(params))  # pygls sets attributes, which a method cannot take.

    def _register_at_cursor(
        self, method: str, work: Callable[[Drafts, Document, types.Position], object], options: object = None
    ) -> None:
        @self.feature(method, options)
        async def handle(params: types.HoverParams) -> object:
            document = self._drafts.documents.get(params.text_document.uri)
            return await self._answer(work, self._drafts, document, params.position) if document else None

    # Messages

    def _tell(self, text: str, kind: types.MessageType = types.MessageType.Error) -> None:
        self.window_show_message(types.ShowMessageParams(kind, f"Offprint: {text}"))

    def _tell_once(self, text: str, kind: types.MessageType = types.MessageType.Error) -> None:
        if text not in self._told:
            self._told.add(text)
            self._tell(text, kind)

    def report_server_error(self, error: Exception, source: Any) -> None:
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError) and isinstance(self.protocol, _Protocol):
            error = JsonRpcParseError(f"A message from the editor is not JSON: {error}")
            self.protocol.refuse(None, error)
        self._tell(error.message if isinstance(error, JsonRpcException) else explain(error))

    # Work in threads

    async def _answer(self, work: Callable[..., Answer], *arguments: object) -> Answer | None:
        """The result of reading, after the writes that were asked for before. A failure is shown once."""
        await asyncio.wrap_future(self._writer.submit(lambda: None))
        try:
            return await asyncio.to_thread(work, *arguments)
        except Cancelled:
            return None
        except (OffprintError, OSError) as error:
            self._tell_once(explain(error))
            return None

    def _write(self, work: Callable[..., str | None], *arguments: object) -> "asyncio.Future[Any]":
        """Queue work that may change offprint.bib, and show the advice that it returns."""

        def finished(done: "asyncio.Future[str | None]") -> None:
            self._is_edited.set()
            if done.cancelled():
                return
            if isinstance(error := done.exception(), Exception):
                self._tell(explain(error))
            elif advice := done.result():
                self._tell_once(advice, types.MessageType.Warning)

        writing = asyncio.wrap_future(self._writer.submit(work, *arguments))
        writing.add_done_callback(finished)
        return asyncio.shield(asyncio.gather(writing, return_exceptions=True))

    def _load(self) -> list[str]:
        """Open the library, and do once what is slow the first time. Returns what the user should know."""
        warnings = self._session.load()
        if not self._session.size:
            return [f"the library {self._session.path} is missing or empty. Fill it with `offprint get` or `import`."]
        self._session.manuscripts.citation_at(Path("main.tex"), "", 0)
        self._session.find("a search")[:1]
        return warnings

    async def _follow(self) -> None:
        """Publish the diagnostics after each pause in typing, and when the library or a file changes."""
        for warning in await self._answer(self._load) or ():
            self._tell(warning, types.MessageType.Warning)
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_edited.wait(), _LOOK_SECONDS)
            try:
                if self._is_edited.is_set() or await self._answer(self._problems.are_stale):
                    while self._is_edited.is_set():
                        self._is_edited.clear()
                        await asyncio.sleep(_PAUSE_SECONDS)
                    await self._publish()
            except Exception as error:  # The next text may not have what led to it.
                self._tell_once(explain(error))

    async def _publish(self) -> None:
        found = self._problems.everywhere()
        while result := await self._answer(lambda: next(found, None)):
            document, diagnostics = result
            if self._drafts.documents.get(document.uri) is document:
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(document.uri, diagnostics))

    # Notifications

    def _initialized(self, _: types.InitializedParams) -> None:
        self._tasks.add(asyncio.create_task(self._follow()))

    def _keep(self, document: Document) -> None:
        self._drafts.documents = self._drafts.documents | {document.uri: document}
        self._is_edited.set()

    def _opened(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if item.uri.startswith("file:") and (path := to_fs_path(item.uri)):
            self._keep(Document(item.uri, Path(path), item.text, self.workspace.position_codec))

    def _changed(self, params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes:
            if before := self._drafts.documents.get(params.text_document.uri):
                after = before.changed(change)
                self._keep(after)
                if draft := self._drafts.completed_in.get(after.path):
                    for key in citations.accepted_keys(self._drafts, draft, before, after):
                        draft.accepted[key] = draft.offered[key]
                        self._write(self._drafts.pin, draft, key, draft.offered[key])

    def _saved(self, params: types.DidSaveTextDocumentParams) -> None:
        self._drafts.forget_main_files()
        if document := self._drafts.documents.get(params.text_document.uri):
            self._write(self._drafts.supply_saved, document)

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._drafts.documents = {other: kept for other, kept in self._drafts.documents.items() if other != uri}
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        self._is_edited.set()

    def _shutting_down(self, _: None) -> None:
        """Complete the writes, and stop any check."""
        self._writer.submit(lambda: None).result()
        self._drafts.documents = {}


def serve(session: Session) -> None:
    """Returns when the editor says so, or goes away. Whatever else is printed meanwhile goes to standard error."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    server, output = _Server(session), sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        server.start_io(sys.stdin.buffer, output)

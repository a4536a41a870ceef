"""An editor for `offprint lsp`: pygls' own client, over standard input and output."""

import asyncio
import os
import re
import sys
from contextlib import contextmanager

from lsprotocol import types
from lsprotocol.converters import get_converter
from pygls.lsp.client import LanguageClient

CURSOR = "‸"
_PATIENCE = 60


class Editor:
    """Keeps texts as an editor does. `CURSOR` in a text says where the cursor is."""

    def __init__(self, runner, encoding):
        self.texts, self.cursors, self.messages = {}, {}, []
        self.client = LanguageClient("tests", "1")
        self.client.protocol._converter.register_structure_hook(  # Its own mistakes an action for its command.
            types.Command | types.CodeAction, lambda data, _: get_converter().structure(data, types.CodeAction)
        )
        self._runner, self._encoding = runner, encoding
        self._diagnostics = {}
        self.client.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: self.messages.append(params.message))
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self._diagnostics.update({params.uri: params.diagnostics})
        )

    def run(self, call, *arguments, **options):
        async def called():
            result = call(*arguments, **options)
            return await asyncio.wait_for(result, _PATIENCE) if result is not None else None

        return self._runner.run(called())

    def wait_until(self, condition):
        async def waiting():
            while not condition():
                await asyncio.sleep(0.02)

        self.run(waiting)

    def start(self, library):
        command = ["-m", "offprint", "--library", str(library), "lsp"]
        self.run(self.client.start_io, sys.executable, *command, env=dict(os.environ))
        general = types.GeneralClientCapabilities(position_encodings=[self._encoding])
        self.run(self.client.initialize_async, types.InitializeParams(types.ClientCapabilities(general=general)))
        self.run(self.client.initialized, types.InitializedParams())

    def _position(self, before):
        lines = re.split("\r?\n", before)
        units = len(lines[-1].encode()) if self._encoding == "utf-8" else len(lines[-1].encode("utf-16-le")) // 2
        return types.Position(len(lines) - 1, units)

    def _offset(self, text, position):
        return next(end for end in range(len(text) + 1) if self._position(text[:end]) == position)

    def covered(self, path, span):
        text = self.texts[path]
        return text[self._offset(text, span.start) : self._offset(text, span.end)]

    def write(self, path, text):
        """Open a file with this text, or change its text."""
        is_open = path in self.texts
        self.texts[path] = text.replace(CURSOR, "")
        self.cursors[path] = self._position(text.partition(CURSOR)[0])
        self._diagnostics.pop(path.as_uri(), None)
        if is_open:
            change = types.TextDocumentContentChangeWholeDocument(self.texts[path])
            self._change(path, change)
        else:
            item = types.TextDocumentItem(path.as_uri(), "", 0, self.texts[path])
            self.run(self.client.text_document_did_open, types.DidOpenTextDocumentParams(item))

    def _change(self, path, change):
        params = types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(1, path.as_uri()), [change])
        self.run(self.client.text_document_did_change, params)

    def edit(self, path, edit):
        text = self.texts[path]
        before = text[: self._offset(text, edit.range.start)] + edit.new_text
        self.texts[path] = before + text[self._offset(text, edit.range.end) :]
        self.cursors[path] = self._position(before)
        self._diagnostics.pop(path.as_uri(), None)
        self._change(path, types.TextDocumentContentChangePartial(edit.range, edit.new_text))

    def _at_cursor(self, request, kind, path):
        return self.run(request, kind(types.TextDocumentIdentifier(path.as_uri()), self.cursors[path]))

    def complete(self, path):
        found = self._at_cursor(self.client.text_document_completion_async, types.CompletionParams, path)
        return found.items if found else []

    def hover(self, path):
        """The server answers once it has written all that came before."""
        found = self._at_cursor(self.client.text_document_hover_async, types.HoverParams, path)
        return found.contents.value if found else None

    def definition(self, path):
        return self._at_cursor(self.client.text_document_definition_async, types.DefinitionParams, path)

    def save(self, path):
        path.write_bytes(self.texts[path].encode())
        params = types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(path.as_uri()))
        self.run(self.client.text_document_did_save, params)
        self.hover(path)

    def marks(self, path):
        """The code of each diagnostic, by the text that it covers."""
        self.wait_until(lambda: path.as_uri() in self._diagnostics)
        return {self.covered(path, mark.range): mark.code for mark in self._diagnostics[path.as_uri()]}

    def actions(self, path):
        here = types.Range(self.cursors[path], self.cursors[path])
        params = types.CodeActionParams(types.TextDocumentIdentifier(path.as_uri()), here, types.CodeActionContext([]))
        return self.run(self.client.text_document_code_action_async, params)

    def execute(self, command):
        params = types.ExecuteCommandParams(command.command, command.arguments)
        self.run(self.client.workspace_execute_command_async, params)

    def carry_out(self, path, action):
        for edit in reversed(action.edit.changes[path.as_uri()]) if action.edit else ():
            self.edit(path, edit)
        if action.command:
            self.execute(action.command)
        self.write(path, self.texts[path])


@contextmanager
def editing(library, encoding="utf-16"):
    with asyncio.Runner() as runner:
        editor = Editor(runner, encoding)
        editor.start(library)
        try:
            yield editor
        finally:
            editor.run(editor.client.shutdown_async, None)
            editor.run(editor.client.exit, None)
            editor.run(editor.client.stop)

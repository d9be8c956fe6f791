"""The language server: follows the editor's documents and settings, and passes on its requests."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from abode.lsp.documents import Documents, path_of_uri
from abode.lsp.project import Project, Settings
from abode.lsp.requests import Requests
from posh.plan.edits import EditError

_POLL_SECONDS = 0.15  # so a burst of keystrokes is checked once


class PlanServer:
    """Serves one editor. `defaults` are the settings that it has not replaced."""

    def __init__(self, defaults: Settings) -> None:
        self._defaults = defaults
        # Whole texts are sent, because pygls would apply a change by its own idea of lines.
        self._server = LanguageServer(
            "posh", version("posh-bod"), text_document_sync_kind=types.TextDocumentSyncKind.Full
        )
        self._project = Project(defaults)
        self._documents = Documents(self._project, self._width)
        self._warned: dict[str, list[types.Diagnostic]] = {}
        self._on(types.INITIALIZE, self._initialise)
        self._on(types.INITIALIZED, lambda _: self._poll())
        self._on(types.WORKSPACE_DID_CHANGE_CONFIGURATION, self._on_configuration)
        self._on(types.TEXT_DOCUMENT_DID_OPEN, self._on_text)
        self._on(types.TEXT_DOCUMENT_DID_CHANGE, self._on_text)
        self._on(types.TEXT_DOCUMENT_DID_CLOSE, self._on_close)
        triggers = types.CompletionOptions(trigger_characters=["(", "$", "=", ","])
        self._answer(
            types.TEXT_DOCUMENT_COMPLETION, lambda file, asked: file.complete(asked.position), triggers
        )
        self._answer(types.TEXT_DOCUMENT_HOVER, lambda file, asked: file.hover(asked.position))
        self._answer(types.TEXT_DOCUMENT_DEFINITION, lambda file, asked: file.definition(asked.position))
        self._answer(
            types.TEXT_DOCUMENT_PREPARE_RENAME, lambda file, asked: file.prepare_rename(asked.position)
        )
        self._answer(types.TEXT_DOCUMENT_RENAME, self._rename)
        self._answer(types.TEXT_DOCUMENT_FORMATTING, lambda file, _: file.format())

    def serve(self, reader: BinaryIO, writer: BinaryIO) -> None:
        """Exchange messages until the editor says to exit, or closes its end."""
        try:
            self._server.start_io(reader, writer)
        finally:
            self._project.stop()

    def _on(self, method: str, handler: Callable[[Any], object], options: object = None) -> None:
        # pygls sets attributes on a handler, which a bound method cannot take.
        self._server.feature(method, options)(lambda params: handler(params))

    def _answer(self, method: str, answer: Callable[[Requests, Any], object], options: object = None) -> None:
        def handle(params: Any) -> object:
            reading = self._documents.read(params.text_document)
            try:
                return answer(Requests(self._documents, reading), params) if reading else None
            except EditError as error:
                raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None

        self._on(method, handle, options)

    def _width(self, text: str) -> int:
        return (
            len(text) if text.isascii() else int(self._server.workspace.position_codec.client_num_units(text))
        )

    def _folders(self) -> list[Path]:
        workspace = self._server.workspace
        return [path_of_uri(uri) for uri in dict.fromkeys([workspace.root_uri, *workspace.folders]) if uri]

    def _initialise(self, params: types.InitializeParams) -> None:
        for folder in self._folders()[:1]:
            with suppress(OSError):
                os.chdir(folder)  # the settings' paths count from there
        self._configure(params.initialization_options)
        self._defaults = self._project.settings

    def _on_configuration(self, params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and "posh" in params.settings:
            self._configure(params.settings["posh"])

    def _configure(self, given: object) -> None:
        given = given or {}  # in Lua, an empty table is a list
        if isinstance(given, dict):
            given = msgspec.structs.asdict(self._defaults) | given
        try:
            self._project.configure(msgspec.convert(given, Settings))
        except msgspec.ValidationError as error:
            message = f"posh ignores its settings, which may have world, libraries and rules: {error}"
            self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))

    def _on_text(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._documents.update(uri, self._server.workspace.get_text_document(uri).source)

    def _on_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._project.close(path_of_uri(params.text_document.uri))
        self._publish(params.text_document.uri, [])

    def _rename(self, file: Requests, params: types.RenameParams) -> types.WorkspaceEdit:
        return file.rename(params.position, params.new_name, self._folders())

    def _poll(self) -> None:
        """Publish the problems that a change has outdated, whether it was in the editor or on the disk."""
        asyncio.get_running_loop().call_later(_POLL_SECONDS, self._poll)
        if not (stale := self._project.poll()):
            return
        for reading in stale:
            uri = self._documents.uri_of(reading.path)
            document = self._server.workspace.get_text_document(uri)
            self._publish(uri, self._documents.diagnostics(reading), document.version)
        before, self._warned = self._warned, self._documents.library_warnings()
        for uri in before.keys() | self._warned.keys():
            if before.get(uri) != self._warned.get(uri):
                self._publish(uri, self._warned.get(uri, []))

    def _publish(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri=uri, diagnostics=found, version=version)
        )

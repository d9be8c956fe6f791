"""Answers the editor's requests about an open file. A refusal is an EditError."""

from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types

from abode.language.completion import NameKinds, suggestions
from abode.language.cursor import cursor_at
from abode.language.renaming import rename_symbol
from abode.language.symbols import Symbol, symbol_at
from abode.lsp.documents import Documents
from abode.lsp.project import Reading
from posh.diagnostics import PlanError, has_errors, quoted
from posh.plan.edits import COLLECTION, EditError, Patch, address_at, set_label
from posh.plan.edits.errors import first_error
from posh.plan.format.formatter import format_text
from posh.plan.used_files import key_of

_NAME_KINDS: dict[str, NameKinds] = {"sense": "senses", "target": "targets"}


class Requests:
    """The requests that can be made of one open file."""

    def __init__(self, documents: Documents, reading: Reading) -> None:
        self._documents, self._reading = documents, reading
        self._vocabulary = documents.project.vocabulary(reading)
        self._positions = documents.positions(reading.text)

    def complete(self, position: types.Position) -> types.CompletionList:
        """Suggest what fits at a position. The list is cut to the best, so the client must ask again."""
        text = self._reading.text
        cursor = cursor_at(text, self._positions.offset_of(position))
        typing, kinds = cursor.typing, _NAME_KINDS.get(cursor.typing.kind, "steps")
        owner = COLLECTION if cursor.role == "default" else cursor.owner
        found = [(word, "") for word in cursor.keywords if word.lower().startswith(typing.prefix.lower())]
        for one in suggestions(self._vocabulary, kinds, owner, typing, text):
            # Unlike a field of ABODE, a client cannot be told to put its cursor between the brackets.
            found.append((one.text if typing.kind == "operand" else one.text.removesuffix("()"), one.detail))
        where = self._positions.range_of(typing.start, typing.end)
        items = [
            types.CompletionItem(
                label=word,
                kind=self._kind_of(word, is_keyword=word in cursor.keywords),
                documentation=detail or None,
                sort_text=f"{rank:03}",
                text_edit=types.TextEdit(where, word),
            )
            for rank, (word, detail) in enumerate(found)
        ]
        return types.CompletionList(is_incomplete=True, items=items)

    def _kind_of(self, word: str, *, is_keyword: bool) -> types.CompletionItemKind:
        kinds, name = types.CompletionItemKind, word.removesuffix("()")
        if is_keyword:
            return kinds.Keyword
        if name in self._vocabulary.items.definitions or name in self._vocabulary.libraries.by_name:
            return kinds.Function
        return kinds.Variable if word.startswith("$") else kinds.Field if word.endswith("=") else kinds.Value

    def hover(self, position: types.Position) -> types.Hover | None:
        """Describe the word at a position, as plain text, since notes and docstrings are not Markdown."""
        symbol = self._symbol(position)
        if symbol is None or not symbol.description:
            return None
        contents = types.MarkupContent(types.MarkupKind.PlainText, symbol.description)
        return types.Hover(contents, self._positions.range_of(symbol.start, symbol.end))

    def definition(self, position: types.Position) -> types.Location | None:
        """Find where the word at a position is defined: in this file, in a used one, or in Python."""
        symbol, reading = self._symbol(position), self._reading
        if symbol is None:
            return None
        if symbol.kind == "primitive":
            place = self._vocabulary.libraries.by_name[symbol.name].location
            return self._documents.location(Path(place[0]).absolute(), place[1]) if place else None
        if symbol.kind == "file":
            uses = reading.plan.uses if reading.plan else ()
            paths = (reading.files.path(key_of(use)) for use in uses if use.file.span.start == symbol.start)
            return next((self._documents.location(path) for path in paths if path.is_file()), None)
        if (span := symbol.span) is None or (known := reading.items.plan) is None:
            return None
        if symbol.file:
            path = reading.files.path(symbol.file)
            return self._documents.location(path, span.line, span.column, span.end - span.start)
        # While the text has errors the span is from before them, and so is right from one end of the text.
        name = known.text[span.start : span.end]
        for start in span.start, span.start + len(reading.text) - len(known.text):
            if start >= 0 and reading.text.startswith(name, start):
                where = self._positions.range_of(start, start + len(name))
                return types.Location(self._documents.uri_of(reading.path), where)
        return None

    def prepare_rename(self, position: types.Position) -> types.Range:
        """Return the range of the name at a position, if it can be renamed."""
        symbol = self._renamable(position)
        return self._positions.range_of(symbol.start, symbol.end)

    def rename(self, position: types.Position, new: str, folders: Iterable[Path]) -> types.WorkspaceEdit:
        """Rename the word at a position, in every open file and every plan of `folders` that shares it."""
        symbol, path, plan = self._renamable(position), self._reading.path, self._reading.plan
        project = self._documents.project
        if symbol.kind == "label" and plan and (address := address_at(plan, symbol.start)):
            patches = {path: list(set_label(plan, address, new).patches)}
        else:
            plans = project.plans_with(symbol.owner or symbol.name, path, folders)
            patches = rename_symbol(plans, path, symbol, new)
        changes = {
            self._documents.uri_of(file): self._edits(project.text_of(file), found)
            for file, found in patches.items()
        }
        return types.WorkspaceEdit(changes=changes)

    def format(self) -> list[types.TextEdit]:
        """Put the text in the canonical layout."""
        text = self._reading.text
        try:
            formatted = format_text(text, str(self._reading.path))
        except PlanError as error:
            raise EditError(
                f"a plan with errors cannot be formatted: {first_error(error.diagnostics)}"
            ) from None
        return self._edits(text, [Patch(0, len(text), formatted)] if formatted != text else [])

    def _edits(self, text: str, patches: list[Patch]) -> list[types.TextEdit]:
        positions = self._documents.positions(text)
        return [types.TextEdit(positions.range_of(one.start, one.end), one.text) for one in patches]

    def _symbol(self, position: types.Position) -> Symbol | None:
        return symbol_at(self._vocabulary, self._reading.text, self._positions.offset_of(position))

    def _renamable(self, position: types.Position) -> Symbol:
        if has_errors(self._reading.found):
            raise EditError(f"mend the plan's errors first: {first_error(self._reading.found)}")
        symbol = self._symbol(position)
        if symbol is None or symbol.kind == "file":
            raise EditError("only a competence, a pattern, a constant, a parameter or a label can be renamed")
        if symbol.kind == "primitive":
            raise EditError(f"{quoted(symbol.name)} is a primitive, whose name is given in its Python file")
        return symbol

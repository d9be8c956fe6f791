"""Writes a stub for a missing primitive into a user's library, without running any of it."""

import ast
import io
import keyword
import re
import tokenize
from collections.abc import Sequence
from pathlib import Path

from posh.fileio import write_atomically
from posh.library.primitive import Kind


class StubError(Exception):
    """A stub cannot be written. The message says why."""


def write_stub(
    file: Path, name: str, kind: Kind, returns: str, base: tuple[str, str], parameters: Sequence[str] = ()
) -> int:
    """Add a method to the file's last behaviour, or to a new one, and return its line.

    `base` is the module and name of a new behaviour's base class, and `parameters` are like `n: int = 0`.
    Raises StubError, with the file unchanged.
    """
    for word, role in (name, "method"), *((one.partition(":")[0], "parameter") for one in parameters):
        if not word.isidentifier() or keyword.iskeyword(word):
            raise StubError(f"'{word}' cannot be the name of a Python {role}. Rename it first, with _ for -.")
    try:
        data = file.read_bytes() if file.exists() else b'"""Senses and actions of my own."""\n'
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        source = data.decode(encoding)
        ending = "\r\n" if "\r\n" in source else "\n"
        lines = io.StringIO(source, newline="").readlines()
        if lines and not lines[-1].endswith(("\n", "\r")):
            lines[-1] += ending
        line = _insert(lines, ast.parse(source), name, kind, parameters, returns, base, ending)
        ast.parse("".join(lines))
        write_atomically(file, "".join(lines).encode(encoding))
    except SyntaxError as error:
        raise StubError(f"{file.name} has a syntax error on line {error.lineno}. Fix it first.") from None
    except (OSError, ValueError) as error:
        raise StubError(f"Could not write to {file}: {getattr(error, 'strerror', error)}.") from None
    return line


def _insert(
    lines: list[str],
    module: ast.Module,
    name: str,
    kind: Kind,
    parameters: Sequence[str],
    returns: str,
    base: tuple[str, str],
    ending: str,
) -> int:
    """Insert the stub and its imports into `lines`, and return the number of its `def` line."""
    behaviours = [node for node in module.body if isinstance(node, ast.ClassDef) and _is_behaviour(node)]
    behaviour = behaviours[-1] if behaviours else None
    if behaviour and any(isinstance(node, ast.FunctionDef) and node.name == name for node in behaviour.body):
        raise StubError(f"{behaviour.name} already has a method called '{name}'. Mark it with @{kind}.")
    needed: list[tuple[str, str]] = [("posh", kind)]
    if behaviour:
        indent, at, opening = (
            lines[behaviour.body[0].lineno - 1][: behaviour.body[0].col_offset],
            behaviour.end_lineno or 0,
            [""],
        )
    else:
        indent, at, opening = "    ", len(lines), ["", "", f"class MyBehaviour({base[1]}):"]
        needed.insert(0, base)
    purpose = "Say what this does. Return whether it worked." if kind == "action" else "Say what this reads."
    placeholder = {"bool": "False", "str": '""'}.get(returns, "0")
    method = [
        f"@{kind}",
        f"def {name}({', '.join(['self', *parameters])}) -> {returns}:",
        f'{indent}"""{purpose}"""',
        f"{indent}return {placeholder}",
    ]
    lines[at:at] = [line + ending for line in (*opening, *(indent + line for line in method))]

    imports = [node for node in module.body if isinstance(node, (ast.Import, ast.ImportFrom))]
    bound = {alias.asname or alias.name for node in imports for alias in node.names}
    missing = [f"from {where} import {what}{ending}" for where, what in needed if what not in bound]
    early = [node.end_lineno or 0 for node in imports if node.lineno <= at]
    if missing and not early:
        documented = ast.get_docstring(module) is not None
        early = [module.body[0].end_lineno or 0 if documented else _after_comments(lines)]
        missing = [ending, *missing] if early[0] else missing
    if missing:
        lines[early[-1] : early[-1]] = missing
    return at + len(opening) + len(missing) + 2


def _after_comments(lines: list[str]) -> int:
    return next((index for index, line in enumerate(lines) if not line.startswith("#")), 0)


def _is_behaviour(node: ast.ClassDef) -> bool:
    marks = [mark for member in node.body for mark in getattr(member, "decorator_list", [])]
    marked = any(re.match(r"(\w+\.)?(sense|action)\b", ast.unparse(mark)) for mark in marks)
    extends = any(ast.unparse(base).endswith("Behaviour") for base in node.bases)
    return (marked or extends) and not node.name.startswith("_") and node.body[0].lineno > node.lineno

"""Adds `use` forms, and keeps their paths right when a plan or a piece changes folder."""

import os
from dataclasses import replace
from pathlib import Path

from posh.diagnostics import quoted
from posh.plan.edits.core.addresses import Address
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.transaction import Edit, Transaction, full_path
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.validation import validate_string
from posh.plan.edits.insert import insert_definition
from posh.plan.edits.text.fragments import Fragment
from posh.plan.model import Name, Plan, Text, Use
from posh.plan.syntax.literals import is_name
from posh.plan.used_files import key_of, path_of

UsedFile = str | Path  # the name of a shipped file, or the full path of any other


def add_use(plan: Plan, file: str | os.PathLike[str]) -> Edit:
    """Use a shipped file, given its name, or else the file at a path, which counts from the plan's folder.

    A full path is written as one from that folder.
    """
    tx, given = Transaction(plan), os.fspath(file).strip()
    if not given:
        raise EditError("give the name of a shipped file, or the path of a plan", 1)
    used = given if isinstance(file, str) and is_name(given) else tx.files.path(given.replace("\\", "/"))
    if used == full_path(plan.file):
        raise EditError("a plan cannot use itself")
    if other := find_use(plan, used):
        muted = "muted " * other.muted
        raise EditError(f"the plan already has a {muted}use of that file, on line {other.node.span.line}")
    return tx.commit(insert_use(tx, used))


def file_of(use: Use, plan_file: str) -> UsedFile:
    """The file that a use names in the plan at `plan_file`."""
    return use.file.text if isinstance(use.file, Name) else full_path(path_of(key_of(use), plan_file))


def find_use(plan: Plan, used: UsedFile) -> Item | None:
    """The plan's use of a file, or None. A live one comes before a muted one."""
    uses = [item for item in outline(plan) if item.kind == "use" and file_of(item.node, plan.file) == used]
    return min(uses, key=lambda item: item.muted, default=None)


def insert_use(tx: Transaction, used: UsedFile, like: Fragment | None = None) -> Address:
    """Insert a use, with the comments of the fragment `like`, and return its address."""
    name = used if isinstance(used, str) else _path_from(tx.plan.file, used)
    written = name if isinstance(used, str) else _in_quotes(name)
    tx.raise_version()
    insert_definition(tx, "use", replace(like or Fragment(""), body=f"(use {written})"))
    return Address("use", name)


def ensure_use(tx: Transaction, used: UsedFile, like: Fragment | None = None) -> None:
    """Insert a use, unless the plan is that file or already has a live use of it."""
    other = find_use(tx.reread(), used)
    if used != full_path(tx.plan.file) and (other is None or other.muted):
        insert_use(tx, used, like)


def rebase_uses(plan: Plan, file: str | os.PathLike[str]) -> Edit:
    """Change the paths of a plan's uses so that they name the same files when it is saved as `file`.

    The new plan has that as its `file`. A path that is written in full stays as it is.
    """
    tx, file = Transaction(plan), os.fspath(file)
    if full_path(file) in tx.files.texts:
        raise EditError(f"the plan uses {quoted(Path(file).name)}, so it cannot take that file's place")
    for use in reversed([item.node for item in outline(plan) if item.kind == "use"]):
        used = file_of(use, plan.file)
        if isinstance(used, Path) and used != file_of(use, file):
            tx.replace_node(use.file, _in_quotes(_path_from(file, used)))
    tx.move_to(file)
    return tx.commit(None)


def with_full_paths(tx: Transaction, item: Item, fragment: Fragment) -> Fragment:
    """An item's fragment, which if it is a use of a path gives that path in full."""
    if item.kind != "use" or not isinstance(item.node.file, Text):
        return fragment
    path = Path(file_of(item.node, tx.plan.file))
    return replace(fragment, body=f"(use {_in_quotes(path.as_posix())})", mark="")


def _path_from(plan_file: str, path: Path) -> str:
    try:
        return Path(os.path.relpath(path, full_path(plan_file).parent)).as_posix()
    except ValueError:
        return path.as_posix()  # on Windows, it is on another drive


def _in_quotes(path: str) -> str:
    return f'"{validate_string(path)}"'

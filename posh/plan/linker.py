"""Follows a plan's `use` forms, and works out which definitions and constants it gets from those files."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from posh.diagnostics import (
    Diagnostic,
    Fix,
    PlanError,
    Report,
    has_errors,
    nearest_name,
    quoted,
    source_fix,
    suggest,
)
from posh.plan.model import Constant, Definition, Name, Plan, Use
from posh.plan.notation import definition_key, spell
from posh.plan.structure import check_duplicates, check_structure, declared_name
from posh.plan.used_files import Files, key_of, path_of, shipped_files
from posh.plan.variables import check_variables
from posh.source import Source

MAX_USED_FILES = 100
MAX_USED_CHARACTERS = 2_000_000

Read = Callable[[str, str, str], tuple[Plan | None, list[Diagnostic]]]

# A used file's drives play no part.
_ABOUT_DRIVES = ("no-collection", "empty-collection")


def link(plan: Plan, files: Files, read: Read) -> tuple[Plan, list[Diagnostic]]:
    """Return the plan with what it uses, and the diagnostics of those files and of how it all fits together.

    `read` reads one file by itself, given its text, its name and its key.
    """
    linker = _Linker(plan, files, read)
    linker.follow(plan, [""])
    plan = replace(plan, used=tuple(linker.sources))
    report = Report(plan.source)
    for one in (plan, *linker.plans.values()):
        check_duplicates(one, report)
    plan = replace(plan, imported=linker.imported(report))
    check_structure(plan, report)
    # Whatever a faulty file defines would be reported as unknown too.
    if plan.version > 1 and not has_errors(linker.diagnostics):
        check_variables(plan, report)
    return plan, [*linker.diagnostics, *report.diagnostics]


class _Linker:
    """Reads each file that a plan uses once, depth first."""

    def __init__(self, plan: Plan, files: Files, read: Read) -> None:
        self._plan, self._files, self._read = plan, files, read
        self.sources: list[Source] = []
        self.plans: dict[str, Plan] = {}
        self.diagnostics: list[Diagnostic] = []
        self._below: dict[str, set[str]] = {"": set()}  # by key, all the files that a file uses

    def follow(self, plan: Plan, trail: list[str]) -> None:
        """Read the files that `plan` uses. `trail` has the keys that led to it, and ends with its own."""
        if not plan.uses:
            return
        report = Report(plan.source)
        for use in plan.uses:
            key = key_of(use)
            if key not in self._below and not report.is_full("error"):
                key = self._load(use, key, trail, report)
            if key in trail:
                names = [self._name(one) for one in [*trail[trail.index(key) :], key]]
                message = f"{names[0]} uses {', which uses '.join(names[1:]) if names[2:] else 'itself'}"
                fix = "remove this, or move what the files share to another"
                report.error(use.file.span, "use-cycle", message, fix)
            else:
                self._below[trail[-1]] |= {key, *self._below.get(key, ())}
        self.diagnostics += report.diagnostics

    def _load(self, use: Use, key: str, trail: list[str], report: Report) -> str:
        """Read a file and those that it uses. Returns its key, which is empty if it is the plan's own."""
        text = self._text(use, key, report)
        if text == self._plan.text and key == PurePath(self._plan.file).name:
            return ""
        self._below[key] = set()
        if text is None:
            return key
        self.sources.append(source := Source(text, str(path_of(key, self._plan.file)), key))
        used, found = self._read(text, source.file, key)
        self.diagnostics += [replace(one, used=key) for one in found if one.code not in _ABOUT_DRIVES]
        if used:
            self.plans[key] = used
            self.follow(used, [*trail, key])
        return key

    def _text(self, use: Use, key: str, report: Report) -> str | None:
        """Return a file's text, or None after reporting why there is none."""
        name, span = quoted(use.file.text), use.file.span
        if len(self.sources) >= MAX_USED_FILES:
            report.error(
                span, "too-large", f"a plan may use at most {MAX_USED_FILES} files, and {name} is one more"
            )
            return None
        try:
            text = self._files[key]
        except KeyError:
            what = "shipped file called" if isinstance(use.file, Name) else "file"
            report.error(span, "missing-file", f"there is no {what} {name}", self._missing_fix(use, key))
        except PlanError as error:
            cause = error.diagnostics[0]
            report.error(span, cause.code, f"cannot use {name}: {cause.message}", cause.fix)
        else:
            if len(text) + sum(len(source.text) for source in self.sources) <= MAX_USED_CHARACTERS:
                return text
            message = f"with {name}, the used files have more than {MAX_USED_CHARACTERS:,} characters in all"
            report.error(span, "too-large", message)
        return None

    def _missing_fix(self, use: Use, key: str) -> Fix | str:
        written = use.file.text
        if isinstance(use.file, Name):
            own = source_fix(f'for a file of your own, give its path in quotes: (use "{written}.lap")')
            return suggest(nearest_name(written, shipped_files())) or own
        if written in shipped_files():
            return source_fix(f"for the shipped file, leave out the quotes: (use {written})")
        path = path_of(key, self._plan.file)
        nearest = None
        with suppress(OSError):
            nearest = nearest_name(path.name, names := [file.name for file in path.parent.glob("*.lap")])
            nearest = f"{path.name}.lap" if f"{path.name}.lap" in names else nearest
        fix = suggest(nearest and written.removesuffix(path.name) + nearest)
        return fix or f"the path counts from the folder of this file, so it means {quoted(str(path))}"

    def _name(self, key: str) -> str:
        return quoted(key or PurePath(self._plan.file).name)

    def imported(self, report: Report) -> tuple[Definition | Constant, ...]:
        """Return what the plan gets from its files. A file's names hide those of the files that it uses."""
        offers: defaultdict[str, dict[str, Definition | Constant]] = defaultdict(dict)
        for key, plan in {"": self._plan, **self.plans}.items():
            declared: tuple[Definition | Constant, ...] = (*plan.constants, *plan.definitions)
            for node in declared:
                offers[declared_name(node)].setdefault(key, node)
        found = []
        for nodes in offers.values():
            if "" not in nodes:
                hidden = set().union(*(self._below[key] for key in nodes))
                first, *others = (node for key, node in nodes.items() if key not in hidden)
                found.append(first)
                if rival := next((one for one in others if _meaning(one) != _meaning(first)), None):
                    self._report_conflict(first, rival, report)
        return tuple(found)

    def _report_conflict(
        self, first: Definition | Constant, rival: Definition | Constant, report: Report
    ) -> None:
        key = rival.span.file
        use = next(use for use in self._plan.uses if key in (key_of(use), *self._below.get(key_of(use), ())))
        places = " and on ".join(report.source.cite(one.span, use.span) for one in (first, rival))
        message = f"{quoted(declared_name(first))} is defined in two different ways: on {places}"
        fix = "rename one, or define it in this file, whose own definition wins"
        report.error(use.file.span, "conflicting-definition", message, fix)


def _meaning(node: Definition | Constant) -> Hashable:
    return spell(node.value) if isinstance(node, Constant) else definition_key(node)

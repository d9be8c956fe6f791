"""Plan edits, each a pure function from a plan to patches of its text.

An edit returns an `Edit` (the patches, the new plan and the address to select), or raises `EditError`
with a message for the user. Its result always loads, and can be saved in the plan's own encoding.
The first edit that needs version 2 of the language raises the header, and keeps the meaning of the rest.
`outline` gives the items that edits address, with the muted ones in their places.
This package is for the editor: it is not public, and may change between releases.
"""

# Every import here is an export.
# ruff: noqa: F401
# mypy: implicit-reexport

from posh.plan.edits.add import (
    add_clause,
    add_competence,
    add_drive,
    add_element,
    add_pattern,
    add_step,
    new_plan,
)
from posh.plan.edits.core.addresses import COLLECTION, Address, Kind, Place, Where
from posh.plan.edits.core.items import Item, address_at, locate, outline
from posh.plan.edits.core.rereading import reread_plan
from posh.plan.edits.core.scope import variables_at
from posh.plan.edits.core.transaction import Edit
from posh.plan.edits.errors import EditError
from posh.plan.edits.extract import extract_competence
from posh.plan.edits.fields import (
    documentation_of,
    set_documentation,
    set_kind,
    set_label,
    set_note,
    set_once,
    set_period,
    set_retries,
    set_target,
    set_world,
)
from posh.plan.edits.guards import set_clause, set_guard
from posh.plan.edits.infix.cursor import Typing, typing_at
from posh.plan.edits.infix.parser import parse_guard
from posh.plan.edits.infix.periods import parse_period, show_period
from posh.plan.edits.infix.printer import (
    show_clause,
    show_guard,
    show_operand,
    show_parameters,
    show_value,
)
from posh.plan.edits.references import find_uses, fresh_name, rename
from posh.plan.edits.remove import delete, mute, unmute
from posh.plan.edits.reorder import duplicate, join_group, leave_group, move, move_down, move_up
from posh.plan.edits.sharing.clipboard import copy
from posh.plan.edits.sharing.paste import paste
from posh.plan.edits.sharing.shared_file import move_to_shared_file
from posh.plan.edits.sharing.uses import add_use, rebase_uses
from posh.plan.edits.text.patches import Patch, apply, invert
from posh.plan.edits.variables.constants import add_constant, remove_constant, rename_constant, set_constant
from posh.plan.edits.variables.literals import (
    equal_literals,
    literals_in,
    make_constant,
    suggest_constant_name,
)
from posh.plan.edits.variables.parameters import set_parameters

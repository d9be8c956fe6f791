"""Plan edits, each a pure function from a plan to patches of its text.

An edit returns an `Edit` (the patches, the new plan and the address to select), or raises `EditError`
with a message for the user. Its result always loads, and can be saved in the plan's own encoding.
`outline` gives the items that edits address, with the muted ones in their places.
This package is for the editor: it is not public, and may change between releases.
"""

from posh.plan.edits.add import add_clause as add_clause
from posh.plan.edits.add import add_competence as add_competence
from posh.plan.edits.add import add_drive as add_drive
from posh.plan.edits.add import add_element as add_element
from posh.plan.edits.add import add_pattern as add_pattern
from posh.plan.edits.add import add_step as add_step
from posh.plan.edits.add import new_plan as new_plan
from posh.plan.edits.clipboard import copy as copy
from posh.plan.edits.clipboard import paste as paste
from posh.plan.edits.core.addresses import COLLECTION as COLLECTION
from posh.plan.edits.core.addresses import Address as Address
from posh.plan.edits.core.addresses import Kind as Kind
from posh.plan.edits.core.addresses import Place as Place
from posh.plan.edits.core.addresses import Where as Where
from posh.plan.edits.core.items import Item as Item
from posh.plan.edits.core.items import address_at as address_at
from posh.plan.edits.core.items import address_of as address_of
from posh.plan.edits.core.items import locate as locate
from posh.plan.edits.core.items import muted_items as muted_items
from posh.plan.edits.core.items import outline as outline
from posh.plan.edits.core.transaction import Edit as Edit
from posh.plan.edits.core.transaction import EditError as EditError
from posh.plan.edits.extract import extract_competence as extract_competence
from posh.plan.edits.fields import documentation_of as documentation_of
from posh.plan.edits.fields import set_documentation as set_documentation
from posh.plan.edits.fields import set_kind as set_kind
from posh.plan.edits.fields import set_label as set_label
from posh.plan.edits.fields import set_note as set_note
from posh.plan.edits.fields import set_period as set_period
from posh.plan.edits.fields import set_retries as set_retries
from posh.plan.edits.fields import set_target as set_target
from posh.plan.edits.fields import set_world as set_world
from posh.plan.edits.guards import set_clause as set_clause
from posh.plan.edits.guards import set_guard as set_guard
from posh.plan.edits.infix import parse_guard as parse_guard
from posh.plan.edits.infix import parse_period as parse_period
from posh.plan.edits.infix import show_clause as show_clause
from posh.plan.edits.infix import show_guard as show_guard
from posh.plan.edits.infix import show_period as show_period
from posh.plan.edits.references import Use as Use
from posh.plan.edits.references import find_uses as find_uses
from posh.plan.edits.references import fresh_name as fresh_name
from posh.plan.edits.references import rename as rename
from posh.plan.edits.remove import delete as delete
from posh.plan.edits.remove import mute as mute
from posh.plan.edits.remove import unmute as unmute
from posh.plan.edits.reorder import duplicate as duplicate
from posh.plan.edits.reorder import join_group as join_group
from posh.plan.edits.reorder import leave_group as leave_group
from posh.plan.edits.reorder import move as move
from posh.plan.edits.reorder import move_down as move_down
from posh.plan.edits.reorder import move_up as move_up
from posh.plan.edits.text.patches import Patch as Patch
from posh.plan.edits.text.patches import apply as apply
from posh.plan.edits.text.patches import invert as invert

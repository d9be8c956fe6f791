"""POSH action selection: read a .lap plan, give it behaviours, and tick."""

from posh.diagnostics import PlanError
from posh.engine import Agent, Outcome, PrimitiveError
from posh.library import Behaviour, Latch, Library, action, sense
from posh.library.behaviour import refuse
from posh.library.marks import draw_circle, draw_line, draw_point, note
from posh.library.running import RUNNING, Caller, RunningAction
from posh.plan.model import Plan
from posh.plan.reader import load_plan, parse_plan

__all__ = [
    "RUNNING",
    "Agent",
    "Behaviour",
    "Caller",
    "Latch",
    "Library",
    "Outcome",
    "Plan",
    "PlanError",
    "PrimitiveError",
    "RunningAction",
    "action",
    "draw_circle",
    "draw_line",
    "draw_point",
    "load_plan",
    "note",
    "parse_plan",
    "refuse",
    "sense",
]

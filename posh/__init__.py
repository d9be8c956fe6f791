"""POSH action selection: read a .lap plan, give it behaviours, and tick."""

from posh.diagnostics import PlanError
from posh.engine import Agent, Outcome, PrimitiveError
from posh.library import Behaviour, Latch, Library, action, sense
from posh.plan.model import Plan
from posh.plan.reader import load_plan, parse_plan

__all__ = [
    "Agent",
    "Behaviour",
    "Latch",
    "Library",
    "Outcome",
    "Plan",
    "PlanError",
    "PrimitiveError",
    "action",
    "load_plan",
    "parse_plan",
    "sense",
]

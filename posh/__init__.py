"""POSH action selection: read a .lap plan, give it behaviours, and tick."""

from posh.diagnostics import PlanError
from posh.engine import Agent, Outcome, PrimitiveError
from posh.library import Behaviour, Latch, Library, action, sense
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
    "load_plan",
    "parse_plan",
    "sense",
]

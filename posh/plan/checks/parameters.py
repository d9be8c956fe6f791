"""Checks of the parameters that a plan's header sets."""

from posh.plan.syntax.parameters import check_parameters as check_parameters

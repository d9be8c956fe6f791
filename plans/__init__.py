"""The shipped plans: the .lap files in this folder. Those in `parts` are for plans to use, not to play."""

from posh.plan.used_files import shipped_plans as shipped

__all__ = ["shipped"]

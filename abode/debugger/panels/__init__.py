"""The debugger's panels, and the overlay that shows a tick on the plan."""

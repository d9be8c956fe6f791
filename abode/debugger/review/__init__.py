"""Review mode: the findings, fights, build orders and curves of the run in view."""

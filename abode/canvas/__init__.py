"""The widget that shows a plan's diagram, with its mouse, keyboard and in-place editing."""

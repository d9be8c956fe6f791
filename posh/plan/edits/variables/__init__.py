"""Edits of the `$names` of a plan: its constants and its definitions' parameters."""

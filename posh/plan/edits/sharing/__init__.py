"""Edits that carry parts of a plan between files: the clipboard, `use`, and shared files."""

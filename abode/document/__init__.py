"""An open plan: its text, undo history, selection, file and autosave."""

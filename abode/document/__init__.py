"""An open plan: its text, undo history, selection, saving and autosave."""

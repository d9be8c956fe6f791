"""Turns what the user types, drops and pastes into the edits of `posh.plan.edits`."""

"""From what the user does to the pure edits of `posh.plan.edits`."""

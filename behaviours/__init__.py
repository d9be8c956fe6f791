"""A library of primitives for each world: the only place where `posh` and `sim` meet."""

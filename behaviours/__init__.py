"""The built-in worlds and their primitives. This is the only package that joins `posh` to `sim`."""

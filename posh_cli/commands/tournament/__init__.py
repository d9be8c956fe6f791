"""`posh tournament` and `posh compare`."""

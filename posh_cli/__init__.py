"""The `posh` command."""

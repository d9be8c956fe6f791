"""Worlds to play in. Nothing here knows about POSH."""

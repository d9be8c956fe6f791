"""`posh tune`."""

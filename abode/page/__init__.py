"""The open plans: a page for each, the commands that act on one, and the workspace that holds them."""

"""Searches the numbers of a plan for those that play best."""

"""Scenarios: matches that start from a situation, with orders at set times."""

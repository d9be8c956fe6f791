"""Loading a user's Python files as libraries of behaviours."""

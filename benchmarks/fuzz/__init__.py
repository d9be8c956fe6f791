"""Fuzzers for the readers of users' files."""

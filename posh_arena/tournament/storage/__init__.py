"""Stored results: their database, the fingerprints that keep runs apart, and playing a match again."""

"""Reads an opening as players and bots write it, and writes it as a plan."""

"""Prediction of the enemy in a duel, by running the fighter's own plan in its place."""

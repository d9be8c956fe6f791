"""Predicting a fight, by playing it in a spare game that holds only what one player knows."""

"""The right of the window while a match is shown: the map, its controls and its own window."""

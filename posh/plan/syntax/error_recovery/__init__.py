"""Error recovery: finds and reports the likeliest mistakes in a text that does not parse."""

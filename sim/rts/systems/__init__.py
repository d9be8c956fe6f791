"""The rules that run in plain Python, such as production, construction, creep and deaths."""

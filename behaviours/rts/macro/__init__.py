"""The economy: workers, production, buildings, expansion and research."""

"""Compare mode: comparisons, tournaments and tunings of a page's plan, and their history."""

"""The editor's comparisons, tournaments and tunings: their worker, cache and history, with no Qt."""

"""One match: its config, the value that is built from that, and the runner that plays it."""

"""Many matches: who plays whom, on which processes, and what the results show."""

"""Worker processes, which run users' code for tournaments, tuning, the debugger and the editor."""

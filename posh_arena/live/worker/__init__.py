"""The code that runs inside the debugger's worker process."""

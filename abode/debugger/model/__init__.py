"""What the debugger's widgets share: the plan and player being debugged, and the state of a tick."""

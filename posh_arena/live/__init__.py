"""Live matches, which a worker plays while the debugger shows, rewinds and changes them. It has no Qt."""

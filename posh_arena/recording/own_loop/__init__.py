"""Recording an agent in a program's own loop, and following that recording as it grows."""

"""The infix form, in which a designer types and reads conditions, calls and periods."""

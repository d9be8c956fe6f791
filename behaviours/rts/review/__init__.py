"""The review of an RTS match, from its recorded frames. It needs no simulator."""

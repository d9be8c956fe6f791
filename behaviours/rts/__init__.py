"""The primitives of the RTS world. Importing them does not load the simulator."""

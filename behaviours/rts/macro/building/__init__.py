"""Where buildings go, the workers who start them, and the wall at the ramp."""

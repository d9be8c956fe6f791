"""The parts of `RtsWorld` that serve the toolkit: checks, frames, events, manual orders and warm-up."""

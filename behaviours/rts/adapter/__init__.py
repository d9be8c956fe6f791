"""The parts of `RtsWorld`: its checks, frames, events, colours and manual orders."""

"""Writing a recording: gathering ticks, packing them into chunks, and recording a match."""

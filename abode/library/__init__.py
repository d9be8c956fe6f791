"""The primitives that a document can use, which are loaded in a worker process."""

"""The tick under the playhead: what happened in it, and how the diagram shows that."""

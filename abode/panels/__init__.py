"""The widgets around the diagram."""

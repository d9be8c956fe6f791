"""The panels and bars around the diagram, the source view and the welcome view."""

"""The look of the editor: themes, the style sheet and small shared widgets."""

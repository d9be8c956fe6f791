"""What the editor and the language server both know of a plan's words. It has no Qt."""

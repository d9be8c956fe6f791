"""The language server, which gives any text editor what ABODE knows of a plan. It has no Qt."""

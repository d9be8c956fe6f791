"""The lexer and parser of `.lap` files."""

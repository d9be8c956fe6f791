"""The syntax of .lap: the lexer, the parser, and the building of the model from the parse tree."""

"""The live debugger: a match, the plan that plays it, and the means to rewind and change both."""

"""A review as a web page, and the parts of that which the debugger shows too."""

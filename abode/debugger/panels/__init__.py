"""The debugger's panels: match options, Why, Compare, breakpoints, the console and the runs."""

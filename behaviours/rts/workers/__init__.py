"""What workers do by themselves: mine where it is safe, flee, and fight back."""

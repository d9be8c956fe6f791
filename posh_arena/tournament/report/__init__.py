"""A tournament's tables, CSV files and HTML report."""

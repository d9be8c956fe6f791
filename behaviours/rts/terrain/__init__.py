"""Map analysis, distance fields and spatial queries."""

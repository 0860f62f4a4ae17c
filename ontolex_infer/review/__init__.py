"""People's decisions on inferred translations."""

"""The default method: candidates from walks and spelling, evidence from the graph, and a trained classifier."""

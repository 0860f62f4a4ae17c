"""SPARQL over inputs and results."""

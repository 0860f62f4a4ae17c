"""RDF, from files, rdflib graphs and endpoints: a store, the SPARQL in queries/read, and joins in tables."""

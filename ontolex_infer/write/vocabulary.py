"""The vocabularies of the RDF that we write."""

FORMAT_VERSION = 1

PREFIXES = {
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "vartrans": "http://www.w3.org/ns/lemon/vartrans#",
    "lime": "http://www.w3.org/ns/lemon/lime#",
    "lexinfo": "http://www.lexinfo.net/ontology/2.0/lexinfo#",
    "prov": "http://www.w3.org/ns/prov#",
    "dct": "http://purl.org/dc/terms/",
    "void": "http://rdfs.org/ns/void#",
    "schema": "http://schema.org/",
    "infer": "urn:ontolex-infer:",  # For a run's settings and a pair's pivots, which no standard has terms for.
}

"""From scored pairs to files: OntoLex, tables, and the formats of dictionary makers."""

"""From files, archives and endpoints to the translation graph."""

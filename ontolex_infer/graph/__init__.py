"""Words and translations as integer arrays, and the one scheme that names them."""

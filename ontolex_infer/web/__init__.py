"""The dictionary as web pages. `serve` answers with them, and `publish` writes some of them out."""

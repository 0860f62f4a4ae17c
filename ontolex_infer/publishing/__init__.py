"""Writing a dataset as a folder for a static host: dumps, metadata and pages."""

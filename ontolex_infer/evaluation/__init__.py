"""Measuring a method against a gold dictionary, and auditing the gold."""

"""Putting two monolingual vector spaces into one."""

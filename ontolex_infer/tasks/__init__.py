"""The jobs that users ask for, each put together from the stages: read, infer, write."""

"""The tasks of a question: route, answer, check."""

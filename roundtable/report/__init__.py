"""The report: a validated structure, and the pages drawn from it."""

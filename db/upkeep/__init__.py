"""Deletion, cleanup, deadlines and metrics."""

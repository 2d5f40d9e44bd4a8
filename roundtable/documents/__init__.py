"""Reads uploaded files into passages."""

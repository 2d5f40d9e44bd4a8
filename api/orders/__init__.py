"""Turns requests into checked orders."""

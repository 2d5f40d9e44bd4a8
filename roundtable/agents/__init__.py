"""Agents: their folders, and the built-in bench."""

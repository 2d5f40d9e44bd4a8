"""Reads a model's output: its stream, its thinking, its JSON and its tool calls."""

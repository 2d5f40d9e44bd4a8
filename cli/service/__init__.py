"""Starts, finds and supervises the service's processes."""

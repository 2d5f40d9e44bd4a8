"""Finds a service, and calls its HTTP API."""

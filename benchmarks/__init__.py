"""Measurements of the running service against a scripted provider."""

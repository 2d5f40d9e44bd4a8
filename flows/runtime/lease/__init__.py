"""Holding a run: taking its lease, renewing it, and waiting for the user."""

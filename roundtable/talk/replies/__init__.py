"""Reads what the leader and the seats wrote."""

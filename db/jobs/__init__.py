"""Roundtables, and the drafts and chains that they are started from."""

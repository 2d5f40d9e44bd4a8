"""The group `web`."""

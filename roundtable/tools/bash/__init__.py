"""The group `bash`."""

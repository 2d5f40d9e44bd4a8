"""The groups `mcp:NAME`."""

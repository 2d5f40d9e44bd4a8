"""What any task works with: its run, the cache, model calls and tools."""

"""The tools that agents may call, by group."""

"""The router: picks a mode for a single question, and checks the answer."""

"""Language models: which are configured, and how one is called."""

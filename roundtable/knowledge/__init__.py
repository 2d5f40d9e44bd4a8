"""The knowledge base: files read into passages, and the search over them."""

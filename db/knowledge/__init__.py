"""Users' documents, and the search over them."""

"""A draft's reports, and what follows one: links, comments and the decision."""

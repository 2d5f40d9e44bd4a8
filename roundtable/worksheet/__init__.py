"""A job's worksheet: models say what its lines are, and code computes them."""

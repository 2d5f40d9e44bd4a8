"""Tells users what happened while they were away."""

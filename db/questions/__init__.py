"""Threads, and the questions asked on them."""

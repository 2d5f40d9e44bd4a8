"""Starts, watches and recovers flow runs. It knows runs, not roundtables."""

"""What the client commands do."""

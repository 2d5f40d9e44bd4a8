"""How well and how quickly files are read, and how much of them reaches the table."""

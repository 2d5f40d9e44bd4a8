"""What users are to be told, and who is watching."""

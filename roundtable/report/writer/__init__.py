"""From the report model's reply to data."""

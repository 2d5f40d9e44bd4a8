"""What a report rests on: its claims, citations and figures, traced to the record by code."""

"""What any run has, be it a job, a question or a quick call: its lease, status, events and results."""

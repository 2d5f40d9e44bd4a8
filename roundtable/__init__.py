"""What a roundtable is, with no engine, database or web server."""

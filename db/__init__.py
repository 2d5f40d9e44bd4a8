"""Tables, migrations and one small repository for each noun."""

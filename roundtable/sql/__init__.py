"""The tables of users' documents, queried through DuckDB."""

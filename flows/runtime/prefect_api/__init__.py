"""Our side of Prefect's API."""

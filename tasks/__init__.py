"""The Prefect tasks: one model call's worth of work each."""

"""The Prefect flows."""

from roundtable.offline import stay_offline

stay_offline()

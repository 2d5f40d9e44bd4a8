import os

from hypothesis import settings

# A developer's own provider, database or Prefect server must never be reached from a test.
for name in [name for name in os.environ if name.startswith(("ROUNDTABLE_", "PREFECT_"))]:
    del os.environ[name]

from roundtable.offline import stay_offline  # noqa: E402

stay_offline()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

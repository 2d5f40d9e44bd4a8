"""The environment that the supervisor gives the parts of the service."""

import os

from roundtable.home import make_prefect_key
from roundtable.settings import Settings

# Recording task runs and events one by one took half the server's CPU with fifty jobs at once.
_BATCHING = {
    f"PREFECT_SERVER_SERVICES_{service}_{setting}": value
    for service in ("TASK_RUN_RECORDER", "EVENT_PERSISTER")
    for setting, value in (("BATCH_SIZE", "500"), ("FLUSH_INTERVAL", "3"))
}
# Every 5 s, these kept an idle server busy, and nothing of ours waits for them.
_RESTING = {
    f"PREFECT_SERVER_SERVICES_{loop}_LOOP_SECONDS": "20"
    for loop in ("LATE_RUNS", "PAUSE_EXPIRATIONS", "CLEANUP_RECONCILER", "SCHEDULER_RECENT_DEPLOYMENTS")
}


def for_parts(settings: Settings, embedded_prefect_url: str | None) -> dict[str, str]:
    """What the user has set goes before our defaults."""
    defaults = {"PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW": "ignore"}
    fixed = {"ROUNDTABLE_HOME": str(settings.home)}
    if embedded_prefect_url:
        home = settings.home / "prefect"
        defaults |= _BATCHING | _RESTING
        defaults |= {
            "PREFECT_UI_URL": embedded_prefect_url,
            "PREFECT_SERVER_UI_API_URL": "/api",
            "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),  # Else it writes into site-packages.
            "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
            "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": embedded_prefect_url,  # Else any web page could drive it.
        }
        fixed |= {"PREFECT_HOME": str(home), "PREFECT_API_URL": f"{embedded_prefect_url}/api"}
        fixed["PREFECT_API_AUTH_STRING"] = make_prefect_key(settings)
    return defaults | dict(os.environ) | fixed

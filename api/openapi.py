"""`python -m api.openapi` prints the schema that the web app's types are made from."""

import json

from roundtable.process.telemetry import switch_telemetry_off
from roundtable.settings import Settings

if __name__ == "__main__":
    switch_telemetry_off()
    from api.app import create_app

    print(json.dumps(create_app(Settings.model_construct()).openapi()))

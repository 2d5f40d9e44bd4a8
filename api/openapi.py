"""`python -m api.openapi` prints the schema that the web app's types are made from."""

import json

from roundtable.offline import stay_offline
from roundtable.settings import Settings

if __name__ == "__main__":
    stay_offline()
    from api.app import create_app

    print(json.dumps(create_app(Settings.model_construct()).openapi()))

"""Every message that the server can show has its Chinese in the web app."""

import json
import re

from tests.support.messages import ROOT, messages

TABLE = "web/src/i18n/messages.zh.json"
CHINESE = json.loads((ROOT / TABLE).read_bytes())


def test_every_message_has_its_chinese():
    missing = [f"{file}: {message}" for message, file in messages().items() if message not in CHINESE]
    assert not missing, f"Add these to {TABLE}:\n" + "\n".join(missing)


def test_the_chinese_asks_for_no_part_that_its_message_lacks():
    for english, chinese in CHINESE.items():
        numbers = re.findall(r"\{\+?(\d?)\}", chinese)
        assert max((int(each or numbers.count("") - 1) for each in numbers), default=-1) < english.count("{}"), english

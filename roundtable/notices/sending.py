"""Sends one message through Apprise. Each function blocks, and loads Apprise only when it is first needed."""

import logging
import re
from typing import TYPE_CHECKING

from roundtable.report.prose import printable

if TYPE_CHECKING:
    from apprise import NotifyBase

_SECONDS = 30
_MENTION = re.compile(r"<(?=/?(?:at|a)\b|[@!#])", re.IGNORECASE)  # Feishu and WeCom obey these within plain text.


def service_of(url: str) -> str | None:
    """Its name, such as Slack. None if Apprise cannot read the address."""
    plugin = _plugin(url)
    return None if plugin is None else str(plugin.service_name)


def send(url: str, title: str, body: str) -> bool:
    from apprise import Apprise, NotifyFormat

    sender, plugin = Apprise(), _plugin(url)
    if plugin is None:
        return False
    sender.add(plugin)
    title = _MENTION.sub("‹", " ".join(printable(title).split()))
    return bool(sender.notify(body=body, title=title, body_format=NotifyFormat.TEXT, timeout=_SECONDS))


def _plugin(url: str) -> "NotifyBase | None":
    from apprise import Apprise, AppriseAsset

    # Its log lines quote addresses, and its default pictures would be fetched from its makers' site.
    logging.getLogger("apprise").disabled = True
    asset = AppriseAsset(app_id="Roundtable", app_desc="Roundtable", app_url="", image_url_mask="", image_url_logo="")
    try:
        return Apprise.instantiate(url, asset)
    except ValueError:
        return None

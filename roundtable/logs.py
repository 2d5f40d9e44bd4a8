"""One format for the logs of every part."""

import logging


def set_up_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s %(message)s"))
    logger = logging.getLogger("roundtable")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)

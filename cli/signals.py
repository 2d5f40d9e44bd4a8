"""Signals that end a command."""

import signal


def interrupt_on_signals() -> None:
    """A closed window or a `kill` is tidied up after as Ctrl-C is. Under nohup, a hang-up stays ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)

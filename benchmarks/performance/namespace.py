"""Runs a module in a network namespace of its own, from which nothing can call out."""

import fcntl
import socket
import struct
import subprocess
import sys

_SET_FLAGS, _UP = 0x8914, 1


def run_apart(module: str, *arguments: str) -> None:
    subprocess.run(["unshare", "--map-root-user", "--net", sys.executable, "-m", module, *arguments], check=True)


def bring_loopback_up() -> None:
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_FLAGS, struct.pack("16sH14x", b"lo", _UP))

"""The parts of the service, each a process. The supervisor runs this module with `NAME [HOST PORT]`."""

import asyncio
import os
import signal
import socket
import sys
import threading
import time

from cli.service.network import listen
from roundtable.errors import RoundtableError
from roundtable.process.collector import collect_less_often
from roundtable.process.logs import set_up_logging
from roundtable.settings import load_settings


def api(listener: socket.socket) -> None:
    from api.app import serve

    set_up_logging()
    serve(load_settings(), listener)


def worker() -> None:
    from flows.worker import run_worker

    set_up_logging()
    run_worker()


def prefect(listener: socket.socket) -> None:
    password = os.environ.pop("PREFECT_SERVER_API_AUTH_STRING", None)  # Before Prefect reads it: our guard checks it.
    from flows.runtime.prefect_server.server import serve

    serve(load_settings(), listener, password or None)


def deploy() -> None:
    from flows.deployments import register

    asyncio.run(register(load_settings().work_pool))


def _end_with_supervisor() -> None:
    """Its end closes this pipe, even by kill -9, and parts left running would hold the ports."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(10)
    os._exit(1)


def _main(name: str, host: str = "", port: str = "") -> None:
    collect_less_often()
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    if name in ("api", "prefect"):
        (api if name == "api" else prefect)(listen(host, int(port), "--port" if name == "api" else "--prefect-port"))
    else:
        (worker if name == "worker" else deploy)()


if __name__ == "__main__":
    try:
        _main(*sys.argv[1:])
    except RoundtableError as error:
        sys.exit(f"Error: {error}")

"""Real database servers of our own, on loopback and a free port.

with database_server("mysql", folder) as server:
    url = server.new_database()
"""

import os
import shutil
import signal
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar
from uuid import uuid4

import psutil
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import OperationalError

from tests.support.processes import free_port, is_alive
from tests.support.waiting import until

KINDS = ("sqlite", "mysql", "postgresql")
USER = "roundtable"
PASSWORD = "not-for-any-log-7f3a"


class DatabaseServer(ABC):
    kind: ClassVar[str]

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)

    @abstractmethod
    def new_database(self) -> str:
        """The URL of a new, empty database."""

    @abstractmethod
    def start(self) -> None:
        """Returns once it answers. After `kill`, it comes back on the same port with the same data."""

    @abstractmethod
    def kill(self) -> None:
        """`kill -9` of all its processes."""

    @abstractmethod
    def close(self) -> None:
        """Ends it for good."""


class _Sqlite(DatabaseServer):
    kind = "sqlite"

    def new_database(self) -> str:
        return f"sqlite:///{self.folder / _new_name()}.db"

    def start(self) -> None:
        pass

    def kill(self) -> None:
        raise NotImplementedError("SQLite has no server to kill.")

    def close(self) -> None:
        pass


class _ServerProcess(DatabaseServer):
    driver: ClassVar[str]
    system_database: ClassVar[str]
    database_options: ClassVar[str] = ""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.port = free_port()
        self._data = self.folder / "data"
        self._log = self.folder / "server.log"
        self._popen: subprocess.Popen[bytes] | None = None

    def new_database(self) -> str:
        name = _new_name()
        self._administer(f"CREATE DATABASE {name} {self.database_options}")
        return self._url(name)

    def start(self) -> None:
        if self._is_running():
            return
        if not self._data.exists() and self._initialise().wait() != 0:
            raise self._failure("could not be set up")
        self._popen = self._serve()
        until(self._answers, f"{self.kind} to start", 120)

    def kill(self) -> None:
        if self._popen is None or not self._is_running():
            return
        root = psutil.Process(self._popen.pid)
        root.suspend()  # So that it starts no child that the list would miss.
        family = [root, *root.children(recursive=True)]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self._popen.wait()
        until(lambda: not any(map(is_alive, family)), f"{self.kind} to go")

    def close(self) -> None:
        self.kill()

    @abstractmethod
    def _initialise(self) -> subprocess.Popen[bytes]: ...

    @abstractmethod
    def _serve(self) -> subprocess.Popen[bytes]: ...

    @contextmanager
    def frozen(self) -> Iterator[None]:
        assert self._popen, "it is running"
        root = psutil.Process(self._popen.pid)
        root.suspend()
        family = [root, *root.children(recursive=True)]
        try:
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.suspend()
            yield
        finally:
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.resume()

    def _spawn(self, command: list[str], **options: Any) -> subprocess.Popen[bytes]:
        with self._log.open("ab") as log:
            return subprocess.Popen(
                command, cwd="/", stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **options
            )

    def _url(self, name: str) -> str:
        return f"{self.driver}://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def _administer(self, statement: str) -> None:
        engine = create_engine(self._url(self.system_database), poolclass=NullPool, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            connection.exec_driver_sql(statement)

    def _is_running(self) -> bool:
        return self._popen is not None and self._popen.poll() is None

    def _answers(self) -> bool:
        if not self._is_running():
            raise self._failure("did not start")
        try:
            self._administer("SELECT 1")
        except OperationalError:
            return False
        return True

    def _failure(self, what: str) -> RuntimeError:
        return RuntimeError(f"{self.kind} {what}:\n{self._log.read_text(errors='replace')[-3000:]}")


class _Mysql(_ServerProcess):
    kind = "mysql"
    driver = "mysql+pymysql"
    system_database = "mysql"
    database_options = "CHARACTER SET latin1"  # Our tables must not depend on the default.

    def _initialise(self) -> subprocess.Popen[bytes]:
        account = self.folder / "account.sql"
        account.write_text(f"CREATE USER {USER} IDENTIFIED BY '{PASSWORD}';\nGRANT ALL ON *.* TO {USER};\n")
        return self._mysqld("--initialize", f"--init-file={account}")

    def _serve(self) -> subprocess.Popen[bytes]:
        return self._mysqld(
            "--bind-address=127.0.0.1",
            f"--port={self.port}",
            "--socket=mysql.sock",  # In the data folder; a whole path could be too long for a socket.
            "--mysqlx=OFF",
            "--max-connections=300",
            "--default-time-zone=+08:00",  # Nor may our times depend on the server's zone.
        )

    def _mysqld(self, *options: str) -> subprocess.Popen[bytes]:
        program = _find("mysqld", "Install conda-forge's mysql-server and put its bin folder on PATH.")
        user = ["--user=root"] if os.geteuid() == 0 else []
        return self._spawn([program, "--no-defaults", f"--datadir={self._data}", "--skip-log-bin", *user, *options])


class _Postgresql(_ServerProcess):
    kind = "postgresql"
    driver = "postgresql+psycopg"
    system_database = "postgres"

    def close(self) -> None:
        if self._popen and self._is_running():
            self._popen.send_signal(signal.SIGQUIT)  # Unlike a kill, this frees its shared memory.
            self._popen.wait(60)

    def _initialise(self) -> subprocess.Popen[bytes]:
        self._data.mkdir(mode=0o700)
        password = self.folder / "password"
        password.write_text(PASSWORD)
        password.chmod(0o644)
        if os.geteuid() == 0:
            self.folder.chmod(0o711)
            shutil.chown(self._data, "nobody")
        account = (f"--username={USER}", "--pwfile={folder}/password", "--auth=scram-sha-256")
        return self._run("initdb", *account, "--encoding=UTF8", "--locale=C", "--no-sync")

    def _serve(self) -> subprocess.Popen[bytes]:
        return self._run(
            "postgres",
            "--listen_addresses=127.0.0.1",
            f"--port={self.port}",
            "--unix_socket_directories=",
            "--max_connections=300",
            "--timezone=Asia/Shanghai",
        )

    def _run(self, name: str, *options: str) -> subprocess.Popen[bytes]:
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        program = _find(name, "Install PostgreSQL's server, such as Debian's postgresql.", *debian)
        with self._unprivileged() as (folder, identity):
            arguments = [argument.format(folder=folder) for argument in ("-D", "{folder}/data", *options)]
            return self._spawn([program, *arguments], **identity)

    @contextmanager
    def _unprivileged(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """PostgreSQL refuses root. No other user has a path to root's temporary folders, so ours is passed open."""
        if os.geteuid() != 0:
            yield str(self.folder), {}
            return
        handle = os.open(self.folder, os.O_RDONLY)
        try:
            identity = {"user": "nobody", "group": 65534, "extra_groups": [], "pass_fds": [handle]}
            yield f"/proc/self/fd/{handle}", identity
        finally:
            os.close(handle)


@contextmanager
def database_server(kind: str, folder: Path) -> Iterator[DatabaseServer]:
    servers: dict[str, type[DatabaseServer]] = {"sqlite": _Sqlite, "mysql": _Mysql, "postgresql": _Postgresql}
    if kind not in servers:
        raise ValueError(f"There is no database {kind!r}; choose from {', '.join(KINDS)}.")
    server = servers[kind](folder)
    try:
        server.start()
        yield server
    finally:
        server.close()


def _find(program: str, advice: str, *other_folders: Path) -> str:
    found = shutil.which(program, path=os.pathsep.join([*os.get_exec_path(), *map(str, other_folders)]))
    if found is None:
        raise FileNotFoundError(f"{program} is not on PATH. {advice}")
    return found


def _new_name() -> str:
    return f"test_{uuid4().hex[:12]}"

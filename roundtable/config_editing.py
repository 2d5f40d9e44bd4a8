"""Changes one list in config.yaml, and leaves its comments and everything else as they were."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from filelock import FileLock
from ruamel.yaml.error import YAMLError

from roundtable.config import load_config
from roundtable.errors import ConfigError
from roundtable.files import read_text
from roundtable.settings import Settings
from roundtable.yaml_editing import dumped, round_trip


@contextmanager
def edited_list(settings: Settings, key: str) -> Iterator[list[Any]]:
    """DeerFlow's own file is copied and not changed, since DeerFlow could not read our entries."""
    source, path, yaml = settings.config_file, settings.own_config_file.resolve(), round_trip()
    try:
        with FileLock(path.with_name(f".{path.name}.lock")):
            load_config(settings)  # A broken file is told by its line, and left alone.
            text = read_text(source) if source.exists() else ""
            document = yaml.load(text) or yaml.load(f"{text}\n{key}:\n".lstrip())  # It may hold comments alone.
            document[key] = document.get(key) or []
            yield document[key]
            _save(dumped(document, text), path)
    except OSError as error:
        raise ConfigError(f"{path} cannot be changed: {error.strerror}.") from None
    except YAMLError as error:  # Its message quotes the file, keys included.
        raise ConfigError(f"{path} cannot be changed from here ({type(error).__name__}). Edit it by hand.") from None


def _save(text: str, path: Path) -> None:
    """A temporary file is its owner's alone, as a file of keys should be."""
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, prefix=".config-", delete=False) as staged:
        staged.write(text)
    Path(staged.name).replace(path)

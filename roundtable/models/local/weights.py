"""Reads safetensors files. The format's own library gives no bfloat16 to numpy."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Tensor = NDArray[np.float32]

_FLOATS = {"F16": "<f2", "F32": "<f4"}


def read_tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        if header_size > path.stat().st_size:
            raise ValueError(f"{path.name} is not a safetensors file")
        header = json.loads(file.read(header_size))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            start, end = entry["data_offsets"]
            file.seek(8 + header_size + start)
            yield name, _as_floats(file.read(end - start), entry["dtype"]).reshape(entry["shape"])


def _as_floats(data: bytes, kind: str) -> Tensor:
    if kind == "BF16":  # The upper half of a float32.
        return (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32)
    if kind not in _FLOATS:
        raise ValueError(f"weights of type {kind} are not supported")
    return np.frombuffer(data, _FLOATS[kind]).astype(np.float32)

"""Runs PaddleOCR's two models, which come in RapidOCR's wheel: one finds lines of text and one reads them.

RapidOCR's own pipeline is not used: it fetches models that it misses, and pads each batch of lines to its longest.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

Array = NDArray[Any]

_THREADS = min(4, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
_LINE_HEIGHT = 48  # In pixels, as the model takes it.
_WIDEST_LINE = 3200

cv2.setNumThreads(1)


class Reading(NamedTuple):
    text: str
    places: Sequence[float]  # Of each character's middle, as a share of the line's width.
    confidence: float


def text_odds(picture: Array, pixels: float) -> Array:
    """How likely each place is to be in a line of text, in a grey picture that is looked at in so many pixels."""
    height, width = picture.shape
    scale = min((pixels / picture.size) ** 0.5, 2)
    size = max(32, round(width * scale / 32) * 32), max(32, round(height * scale / 32) * 32)
    return _run(_model("det", _THREADS), _resized(picture, *size)).squeeze(axis=0)


def read_lines(strips: Sequence[Array]) -> list[Reading]:
    """A thread for each line is quicker than all threads on one."""
    _alphabet()
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(_read_line, strips))


def _read_line(strip: Array) -> Reading:
    ratio = strip.shape[1] / strip.shape[0]
    width = min(max(16, round(_LINE_HEIGHT * ratio / 8) * 8), _WIDEST_LINE)
    odds = _run(_model("rec", 1), _resized(strip, width, _LINE_HEIGHT))
    best = odds.argmax(axis=1)
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))  # CTC: 0 is a blank, and repeats are one.
    text = "".join(_alphabet()[best[step]] for step in steps)
    return Reading(text, ((steps + 0.5) / len(best)).tolist(), float(odds[steps, best[steps]].mean()) if text else 0)


def _resized(picture: Array, width: int, height: int) -> Array:
    is_shrunk = height < picture.shape[0]
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA if is_shrunk else cv2.INTER_CUBIC)


def _run(model: Any, picture: Array) -> Array:
    planes = np.repeat((picture.astype(np.float32) / 127.5 - 1)[None, None], 3, axis=1)
    result: Array = model.run(None, {model.get_inputs()[0].name: planes})[0][0]
    return result


@cache
def _alphabet() -> list[str]:
    return ["", *_model("rec", 1).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _model(task: str, threads: int) -> Any:
    onnxruntime.disable_telemetry_events()  # Windows' own tracing does not heed the environment.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.enable_cpu_mem_arena = False  # It would keep memory for every size of page.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    path = files("rapidocr") / "models" / f"PP-OCRv6_{task}_small.onnx"
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])

"""Reads the text in a picture, on this machine. Only `limits` is light to import."""

import os

# ONNX Runtime reads this when it is first imported, and would otherwise report to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

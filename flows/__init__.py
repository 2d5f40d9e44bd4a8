"""The Prefect flows."""

from roundtable.process.telemetry import switch_telemetry_off

switch_telemetry_off()

"""How quickly a worksheet is computed and analysed, and how long other requests wait meanwhile.

python -m benchmarks.worksheet
"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.bench import bench, load, spread
from roundtable.worksheet.sheet import Sheet
from tests.support.clients import JOBS, Api
from tests.support.processes import Service
from tests.support.worksheets import building, business

_SIZES = {
    "15 inputs, 5 rows of 60": (1, 60),
    "15 inputs, 5 rows of 600": (1, 600),
    "150 inputs, 50 rows of 60": (10, 60),
}


def main() -> None:
    with bench() as setting, Service(setting.environment) as service:
        for name, size in _SIZES.items():
            setting.provider.script = building(_as_sent(business(*size)))
            job = service.api.wait(service.api.start(), seconds=600)
            _measure(service.api, name, f"{JOBS}/{job['id']}/worksheet/recalculate")
    print(load())


def _as_sent(sheet: Sheet) -> dict[str, Any]:
    return {"lines": [line.model_dump() for line in sheet.lines.values()], "decides": sheet.decides}


def _measure(api: Api, name: str, path: str) -> None:
    def seconds(rent: int, *, analyse: bool) -> float:
        """Each rent is new, so that nothing comes from a cache."""
        began = time.perf_counter()
        worksheet = api.ok("POST", path, json={"values": {"rent_0": rent}, "analyse": analyse}, timeout=None)
        assert bool(worksheet["analysis"]) == analyse
        return time.perf_counter() - began

    print(f"{name}: recomputed in {spread([seconds(43_000 + step, analyse=False) for step in range(21)][1:])}")
    print(f"  analysed in {spread([seconds(41_000 + 2000 * step, analyse=True) for step in range(3)])}")
    with ThreadPoolExecutor(1) as thread:
        analysing, waits = thread.submit(seconds, 44_500, analyse=True), []
        while not analysing.done():
            began = time.perf_counter()
            api.ok("GET", JOBS)
            waits.append(1000 * (time.perf_counter() - began))
            time.sleep(0.05)
    print(
        f"  other requests took {statistics.median(waits):.0f} ms meanwhile, and {max(waits):.0f} at most", flush=True
    )


if __name__ == "__main__":
    main()

"""The proxy, holding each request back as the network to a database cluster would.

It has a process of its own, so that its work is not counted as the load generator's.
"""

import asyncio
import selectors
import sys
from pathlib import Path

from testkit.ports import LOOPBACK
from testkit.process import Process
from testkit.proxy import Proxy

ROOT = str(Path(__file__).parents[1])


def start_delay(process: Process, target_port: int, delay_ms: float) -> int:
    arguments = map(str, (process.port, target_port, delay_ms))
    process.run([sys.executable, "-m", "bench.delay", *arguments], {"PYTHONPATH": ROOT})
    return process.port


async def _serve(port: int, target_port: int, delay_ms: float) -> None:
    async with Proxy(f"tcp://{LOOPBACK}:{target_port}", port=port, delay_seconds=delay_ms / 1000):
        await asyncio.Future()


if __name__ == "__main__":
    # select() times to the microsecond. epoll and uvloop round to a millisecond.
    loop = asyncio.SelectorEventLoop(selectors.SelectSelector())
    loop.run_until_complete(_serve(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])))

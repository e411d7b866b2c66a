"""`python -m fuzz.guided TARGET FOLDER SECONDS`: one target under atheris, which ends the process.

It goes on after a fault, and keeps the shortest input for each kind.
"""

import sys
import traceback
from pathlib import Path
from random import Random
from time import thread_time

import atheris

from fuzz.target import STRICT, OverLimit

with atheris.instrument_imports(include=["agentteam"]):
    from fuzz.targets import TARGETS

LONGEST_INPUT = 8_000
STRETCHING_SHARE = 0.5


class Run:
    def __init__(self, name: str, faults: Path) -> None:
        self._target, self._faults = TARGETS[name], faults
        self._began, self._stretching_seconds = thread_time(), 0.0

    def mutate(self, data: bytes, longest: int, seed: int) -> bytes:
        random, shape = Random(seed), self._target.shape
        if random.random() < 0.25:
            return bytes(atheris.Mutate(data, longest))
        return shape.mutate(data, random)[:longest]

    def try_input(self, data: bytes) -> None:
        try:
            self._target.examine(data, STRICT)
            began = thread_time()
            if self._stretching_seconds < STRETCHING_SHARE * (began - self._began):
                try:
                    self._target.examine_stretched(data, STRICT)
                finally:
                    self._stretching_seconds += thread_time() - began
        except (Exception, OverLimit) as fault:
            self._keep(data, fault)

    def _keep(self, data: bytes, fault: BaseException) -> None:
        place = traceback.extract_tb(fault.__traceback__)[-1]
        path = self._faults / f"{type(fault).__name__}-{Path(place.filename).stem}-{place.lineno}"
        if not path.exists() or len(data) < path.stat().st_size:
            path.write_bytes(data)


def main(name: str, folder: Path, seconds: int) -> None:
    target, corpus = TARGETS[name], folder / "corpus"
    for number, seed in enumerate(target.shape.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    target.warm_up()
    run = Run(name, folder / "faults")
    # libFuzzer's own limits end a run that is stuck in C, or whose memory Python does not see.
    options = {
        "max_total_time": seconds,
        "max_len": LONGEST_INPUT,
        "timeout": 300,
        "rss_limit_mb": 2_048,
        "artifact_prefix": f"{folder / 'faults'}/",
        "report_slow_units": 300,
    }
    arguments = [f"-{option}={value}" for option, value in options.items()]
    atheris.Setup([sys.argv[0], str(corpus), *arguments], run.try_input, custom_mutator=run.mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))

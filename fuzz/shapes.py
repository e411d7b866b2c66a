"""Making inputs: changing one a little, and stretching one to a given size.

A regular expression gives a fuzzer no coverage to follow, and random bytes are seldom JSON. So
each shape knows the words of its language.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any, Protocol

Stretch = Callable[[int], bytes]
"""The same input with a part repeated, up to about this many bytes."""

AWKWARD = (
    *" \t\n\r\0\x01\x7f\x85\xa0\\\"'%0a",
    *"ßİıſ\u212aé٣²１中ไאﷺ\u0301\u0345\u200b\u200d\u2028\u202e\ufdd0\ufe0f\ufeff\U0010ffff",
    *("\r\n", "\n\n", "👍🏽", "🇫🇷", "-1", str(2**63), "9" * 30),
)
ODD_VALUES: tuple[Any, ...] = (
    *(None, True, False, 0, -1, 2**31, 2**53, 2**63, 10**400, 0.5, 1e308, -1e308),
    *(float("nan"), float("inf"), "", " ", "\0", "\ud800", "nan", "1e999", [], {}, [[]], [{}]),
)


def text_of(data: bytes) -> str:
    return data.decode(errors="ignore")


class Shape(Protocol):
    seeds: list[bytes]

    def mutate(self, data: bytes, random: Random) -> bytes: ...

    def stretch(self, data: bytes, random: Random) -> Stretch: ...


class Binary:
    def __init__(self, seeds: list[bytes]) -> None:
        self.seeds = seeds

    def mutate(self, data: bytes, random: Random) -> bytes:
        """In place, so that the offsets within it hold."""
        at = random.randint(0, len(data))
        new = random.choice((b"\0", b"\xff", random.randbytes(1))) * random.choice((1, 1, 2, 4))
        return data[:at] + new + data[at + len(new) :]

    def stretch(self, data: bytes, random: Random) -> Stretch:
        at = random.randint(0, len(data))
        part = data[at : at + random.randint(1, 100)] or b"\0"
        return lambda size: data[:at] + part * (size // len(part)) + data[at:]


class Text:
    def __init__(self, seeds: Sequence[str], words: Sequence[str] = ()) -> None:
        self.seeds = [seed.encode() for seed in seeds]
        self._words = words

    def mutate(self, data: bytes, random: Random) -> bytes:
        return self._changed(text_of(data), random).encode()

    def stretch(self, data: bytes, random: Random) -> Stretch:
        grow = self._growing(text_of(data), random)
        return lambda size: grow(size).encode()

    def _word(self, random: Random) -> str:
        return random.choice(self._words if self._words and random.random() < 0.75 else AWKWARD)

    def _changed(self, text: str, random: Random) -> str:
        for _ in range(random.choice((1, 1, 2, 4))):
            start = random.randint(0, len(text))
            end = start + random.choice((0, 0, 0, 1, 1, 3, 10, len(text)))
            added = "".join(self._word(random) for _ in range(random.choice((0, 1, 1, 2, 4))))
            text = text[:start] + added + text[end:]
        return text

    def _growing(self, text: str, random: Random) -> Callable[[int], str]:
        """Repeats one part, or two, as nested brackets do."""
        first, second = sorted(random.randint(0, len(text)) for _ in range(2))
        before, between, after = text[:first], text[first:second], text[second:]
        own = (before[-random.randint(1, 4) :], between, text)
        opening = random.choice(own) if random.random() < 0.5 else ""
        opening = opening or "".join(self._word(random) for _ in range(random.randint(1, 3)))
        closing = random.choice(("", "", after[: random.randint(1, 4)], self._word(random)))

        def grow(size: int) -> str:
            times = max(1, size // len((opening + closing).encode(errors="replace")))
            return before + opening * times + between + closing * times + after

        return grow


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    """Each list or object within, with each of its keys."""
    waiting = [value]
    while waiting:
        if isinstance(holder := waiting.pop(), dict | list):
            for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
                waiting.append(holder[key])
                yield holder, key


class Json(Text):
    """Mostly changes the value, and sometimes the text that spells it."""

    def __init__(self, seeds: Sequence[object], words: Sequence[str] = ()) -> None:
        super().__init__([json.dumps(seed) for seed in seeds], words)
        self._parts = [(key, holder[key]) for holder, key in _places(list(seeds))]

    def mutate(self, data: bytes, random: Random) -> bytes:
        with suppress(ValueError, RecursionError):
            if random.random() < 0.9:
                root = [json.loads(data)]
                for _ in range(random.choice((1, 1, 2, 4))):
                    self._change(*random.choice(list(_places(root))), random)
                return json.dumps(root[0]).encode()
        return super().mutate(data, random)

    def _change(self, holder: Any, key: Any, random: Random) -> None:
        value, chance = holder[key], random.random()
        other_key, other = random.choice(self._parts)
        if chance < 0.2:
            holder[key] = deepcopy(random.choice(ODD_VALUES))
        elif chance < 0.4:
            holder[key] = deepcopy(
                random.choice([v for k, v in self._parts if k == key] or [other])
            )
        elif isinstance(value, str):
            holder[key] = self._changed(value, random)
        elif isinstance(value, list):
            value.insert(random.randint(0, len(value)), deepcopy(random.choice([*value, other])))
        elif isinstance(value, dict) and value and chance < 0.6:
            del value[random.choice(list(value))]
        elif isinstance(value, dict):
            value[str(other_key)] = deepcopy(other)

    def stretch(self, data: bytes, random: Random) -> Stretch:
        try:
            root = [json.loads(data)]
            holder, key = random.choice(list(_places(root)))
            value, written = holder[key], json.dumps(holder[key])
            holder[key] = mark = "\0stretched\0"
            before, _, after = json.dumps(root[0]).partition(json.dumps(mark))
        except (ValueError, RecursionError):
            return super().stretch(data, random)
        grow = self._growing(value, random) if isinstance(value, str) else None
        is_item = isinstance(holder, list) and holder is not root and random.random() < 0.8

        def part(size: int) -> str:
            if is_item:
                return ",".join([written] * max(1, size // len(written)))
            if grow:
                return json.dumps(grow(size), ensure_ascii=False)
            return '[{"a":' * (size // 8) + written + "}]" * (size // 8)

        return lambda size: (before + part(size) + after).encode(errors="backslashreplace")

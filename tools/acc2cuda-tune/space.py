"""Kernels, their knobs, and the order in which settings are worth a try."""

from __future__ import annotations

import itertools
import json
import math
import random
import statistics
from dataclasses import dataclass, field
from typing import Any

# The knobs that differ from the default, in the order of their names.
Setting = tuple[tuple[str, int], ...]
# A setting for each kernel, by its label. One build tries them all at once.
Variant = dict[str, Setting]

# A smaller gain may be noise.
LEAST_GAIN = 0.03
LEAST_SECONDS_GAINED = 0.5e-6


def label_of(file: str, kernel: str) -> str:
    return f"{kernel} ({file})"


def describe(setting: Setting) -> str:
    return ", ".join(f"{name} {value}" for name, value in setting)


@dataclass
class Kernel:
    # A line of `acc2cuda --list-knobs`.
    listing: dict[str, Any]
    # The seconds of a launch, from each run.
    samples: dict[Setting, list[float]] = field(default_factory=dict)
    tried: set[Setting] = field(default_factory=lambda: {()})

    @property
    def label(self) -> str:
        return label_of(self.listing["file"], self.listing["kernel"])

    def seconds(self, setting: Setting) -> float:
        return statistics.median(self.samples.get(setting, [math.inf]))

    def settings(self) -> list[Setting]:
        """Those with one change come first, and the others in a fixed random order."""
        knobs = sorted(self.listing["knobs"].items())
        found = [
            tuple(
                (name, value)
                for (name, knob), value in zip(knobs, values)
                if value != knob["value"]
            )
            for values in itertools.product(*(knob["options"] for _, knob in knobs))
        ]
        random.Random(0).shuffle(found)
        return sorted(found, key=lambda setting: min(len(setting), 2))

    def take_next(self) -> Setting:
        """The most promising one that is left, or the default if there is none."""

        def expected(setting: Setting) -> float:
            if len(setting) == 1:
                return 0
            known = [(change,) for change in setting if (change,) in self.samples]
            return math.prod(self.seconds(single) / self.seconds(()) for single in known)

        left = [setting for setting in self.settings() if setting not in self.tried]
        setting = min(left, key=expected, default=())
        self.tried.add(setting)
        return setting

    def is_gain(self, setting: Setting) -> bool:
        gain = self.seconds(()) - self.seconds(setting)
        return gain >= max(LEAST_GAIN * self.seconds(()), LEAST_SECONDS_GAINED)

    def best(self) -> Setting:
        setting = min(self.samples, key=self.seconds)
        return setting if self.is_gain(setting) else ()


def take_variants(kernels: list[Kernel], count: int) -> list[Variant]:
    variants = [{kernel.label: kernel.take_next() for kernel in kernels} for _ in range(count)]
    return [variant for variant in variants if any(variant.values())]


def schedule_text(kernels: list[Kernel], variant: Variant) -> str:
    entries = [
        "\n  "
        + json.dumps(
            {key: kernel.listing[key] for key in ("file", "kernel", "source")}
            | {"knobs": dict(variant[kernel.label])}
        )
        for kernel in kernels
        if variant.get(kernel.label)
    ]
    return (
        '{"format": "acc2cuda schedule", "version": 1, "kernels": [' + ",".join(entries) + "\n]}\n"
    )

"""Turns the output of `acc2cuda --list-knobs` into a schedule with random values.

usage: random_schedule.py SEED < KNOBS
"""

import json
import random
import sys

dice = random.Random(int(sys.argv[1]))
kernels = [json.loads(line) for line in sys.stdin]
for kernel in kernels:
    kernel["knobs"] = {name: dice.choice(knob["options"]) for name, knob in kernel["knobs"].items()}
json.dump({"format": "acc2cuda schedule", "version": 1, "kernels": kernels}, sys.stdout)

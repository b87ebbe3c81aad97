"""Renames a case's local variables so that they hide outer ones which their scope does not use."""

import re

from cases import Dice

DECLARATION = re.compile(
    r"(?P<loop>for \()?(?:const |unsigned |signed |long )*"
    r"(?:int|long|short|char|unsigned|float|double|\w+_t) \*?(?P<name>\w+) = "
)
PARAMETER = re.compile(r"[\w*] \*?([a-z]\w*)(?=[,)])")


def depths_of(lines: list[str]) -> list[int]:
    """The number of open braces before each line, and after the last."""
    depths = [0]
    for line in lines:
        depths.append(depths[-1] + line.count("{") - line.count("}"))
    return depths


def scope_of(lines: list[str], depths: list[int], start: int, is_loop: bool) -> range:
    """The lines that can name what line `start` declares. A loop's directives count."""
    inside, end = depths[start] + is_loop, start + 1
    while depths[end] - lines[end].startswith("}") >= inside:
        end += 1
    while is_loop and lines[start - 1].startswith("#pragma"):
        start -= 1
    return range(start, end)


def with_hidden_names(text: str, seed: int) -> str:
    dice, lines = Dice(f"hiding {seed}"), text.split("\n")
    rate, depths = dice.pick(0, 0.3, 0.9), depths_of(lines)
    # Each visible name, with the depth of the block that may not declare it again.
    visible: list[tuple[str, int]] = []
    for number, depth in enumerate(depths[:-1]):
        line = lines[number]
        visible = [(name, level) for name, level in visible if level <= depth]
        if line.startswith("}"):
            visible = [(name, level) for name, level in visible if level < depth]
        if depth == 0 and line.endswith(") {"):
            visible += [(name, 1) for name in PARAMETER.findall(line)]
        found = DECLARATION.match(line)
        if not found or depth == 0 or (found["loop"] and not line.endswith("{")):
            continue
        name, level = found["name"], depth + bool(found["loop"])
        scope = scope_of(lines, depths, number, bool(found["loop"]))
        taken = set(re.findall(r"\w+", "\n".join(lines[scope.start : scope.stop])))
        taken |= {other for other, other_level in visible if other_level == level}
        choices = [other for other, _ in visible if other not in taken]
        if choices and dice.chance(rate):
            old, name = name, dice.choice(choices)
            for inner in scope:
                lines[inner] = re.sub(rf"(?<![.>\w]){old}\b(?!@)", name, lines[inner])
        visible.append((name, level))
    return "\n".join(lines)

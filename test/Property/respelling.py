"""Respells a case with macros, comments and line breaks, none of which changes its tokens."""

import re

from cases import Case, Dice
from hiding import with_hidden_names

TOKEN = re.compile(
    r'"[^"]*"|[\w@.]*\d\.\d*\w*|[\w@]+|->|\+\+|--|<<|>>|&&|\|\||::|[-+*/%&|^<>=!]=|\S'
)
# A local type can move only if its definition starts in the file itself.
NAME = re.compile(r"(?!struct$)[A-Za-z_][\w@]*")
REMARKS = [
    "{",
    "}",
    ";",
    '"',
    "'",
    "for (;;)",
    "#pragma acc loop",
    "return",
    "(",
    "]",
    "\\ .",
    "//",
]
CLOSERS = {"(": ")", "[": "]"}


def closer(tokens: list[str], start: int) -> int:
    """The position of the bracket that closes the one at `start`, or 0 if the line has none."""
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position] == tokens[start]) - (tokens[position] == CLOSERS[tokens[start]])
        if depth == 0:
            return position
    return 0


class Respelling:
    def __init__(self, seed: int) -> None:
        self.dice = Dice(f"respelling {seed}")
        self.rate = self.dice.pick(0, 0, 0.02, 0.05, 0.15)
        self.macros: dict[str, str] = {}

    def macro(self, parameters: str, body: str) -> str:
        name = f"M{len(self.macros)}@"
        self.macros[name] = f"#define {name}{parameters} {body}"
        return name

    def comment(self, spelled: str) -> str:
        text = self.dice.pick(spelled, spelled, self.dice.choice(REMARKS))
        return self.dice.pick(
            f" /* {text} */ ", f" /* {text} */ ", f" /* {text}\n*/ ", f" // {text}\n"
        )

    def hide(self, tokens: list[str], start: int) -> tuple[str, int]:
        """Puts the name, number or element at `start` into a macro. Returns the next position."""
        dice, token, following = self.dice, tokens[start], tokens[start + 1 : start + 2]
        end = closer(tokens, start + 1) if following == ["["] else 0
        if end > start + 2:
            index = " ".join(tokens[start + 2 : end])
            parameters, body, arguments = dice.pick(
                ("", f"{token}[{index}]", ""),
                ("(x_, ...)", "x_[__VA_ARGS__]", f"({token}, {index})"),
                ("(...)", f"{token}[__VA_ARGS__]", f"({index})"),
            )
            use = self.macro(parameters, body) + arguments
            return use + self.comment(f"{token}[{index}]") * dice.chance(0.5), end + 1
        # A function's name may be that of a macro, which its parenthesis must follow directly.
        if following != ["("] and dice.chance(0.3):
            return f"{self.macro('(x_)', 'x_')}({token})", start + 1
        return self.macro("", token), start + 1

    def code(self, line: str) -> str:
        dice, found = self.dice, list(TOKEN.finditer(line))
        tokens = [match[0] for match in found]
        is_assignment = re.fullmatch(r"\w+(\[[^;{}]*\])? [-+]?= [^;{}]*;", line)
        if is_assignment and dice.chance(self.rate):
            return self.macro("", line[:-1]) + ";"
        if re.fullmatch(r"for \([^{}]*\) \{", line) and dice.chance(self.rate):
            return self.macro("", line[:-2]) + " {"
        text, position = "", 0
        while position < len(tokens):
            token, start = tokens[position], position
            spelled, position = token, position + 1
            if (NAME.fullmatch(token) or token.isdigit()) and dice.chance(self.rate):
                spelled, position = self.hide(tokens, start)
            text += line[found[start - 1].end() if start else 0 : found[start].start()] + spelled
            if dice.chance(self.rate / 2):
                nearby = "".join(tokens[max(start - 3, 0) : position]).replace("*/", "")
                text += dice.pick(self.comment(nearby.replace("/*", "")), "\n", " \\\n")
        return text.removesuffix("\\\n")

    def directive(self, line: str) -> str:
        dice = self.dice
        if not line.startswith("#pragma acc") or not dice.chance(3 * self.rate):
            return line
        return dice.pick(
            f'_Pragma("{line.removeprefix("#pragma ")}")',
            line.replace("acc ", "acc \\\n  ", 1),
            line.replace("acc ", "acc /* seq */ ", 1),
            line.replace("#pragma", "  #  pragma", 1) + " // copy(nothing)",
        )

    def text(self, original: str) -> str:
        lines = [
            self.directive(line) if line.startswith("#") else self.code(line)
            for line in original.split("\n")
        ]
        removals = [f"#undef {name}" for name in self.macros if self.dice.chance(0.5)]
        return "\n".join([*self.macros.values(), *lines, *removals])


def respelled(case: Case) -> Case:
    def respell(text: str) -> str:
        return Respelling(case.seed).text(with_hidden_names(text, case.seed))

    return Case(case.seed, respell(case.text), case.fallback and respell(case.fallback))

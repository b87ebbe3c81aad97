"""Random C++ regions over members, methods, destructors, references, bindings and lambdas.

All arithmetic is unsigned, and calls that change something are whole statements. In a parallel
loop, iteration i changes only element i of `out` and a reduced sum.
"""

from __future__ import annotations

from cases import PLACES, Case, Dice, new_array

TYPES = {
    "Guard@": "struct Guard@ { T@ *target, value; Guard@(T@ *to, T@ first) : target(to), "
    "value(first) {} ~Guard@() { *target += value; } };",
    "Undo@": "struct Undo@ { T@ &place, saved; explicit Undo@(T@ &it) : place(it), saved(it) {} "
    "~Undo@() { place = 2 * place + saved; } };",
    "Link@": "struct Link@ { T@ &to; T@ step; };",
    "Pair@": "struct Pair@ { T@ x, y; T@ mixed() const { return x + 5 * y; } "
    "Pair@ operator+(const Pair@ &o) const { return {x + o.y, y + o.x}; } };",
    "addTo@": "static void addTo@(T@ &to, T@ amount) { to += 1; to += amount; }",
    "blend@": "static void blend@(T@ &to, const T@ &from) { to += 1; to += from; }",
}


class Objects:
    def __init__(self, seed: int) -> None:
        dice = self.dice = Dice(seed)
        # An awkward case has lambdas that cannot be inlined.
        self.is_awkward = dice.chance(0.15)
        self.construct = dice.pick("parallel loop", "parallel loop", "kernels", "kernels", "serial")
        self.is_ordered = self.construct != "parallel loop"
        self.home = dice.pick("method", "method", "function", "function", "host loop")
        self.owner = dice.pick("", "", "this->") if self.home == "method" else "model."
        self.lambdas: list[str] = []
        by_value, by_reference = ["[=]", "[scale]"], ["[&]", "[&scale]"]
        self.captures = dice.pick(by_value, by_reference)
        if self.is_awkward:
            self.captures = by_value + by_reference
        self.names = 0
        # A scalar with no clause is firstprivate in `serial`, and so may be a member's name.
        self.changes_members = self.construct == "kernels" or (
            self.is_ordered and self.home != "method"
        )
        self.calls_methods = True
        if self.home == "method" and self.changes_members and not self.is_awkward:
            self.calls_methods = dice.chance(0.5)
            self.changes_members = not self.calls_methods

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def member_term(self, owner: str, argument: str, methods: int) -> str:
        terms = [f"{owner}rate", f"{owner}bias", f"{owner}table[{argument} % 4]"]
        return self.dice.pick(*terms, *[f"{owner}get{k}({argument})" for k in range(methods)] * 2)

    def model(self) -> list[str]:
        dice = self.dice
        fields = dice.sample(["T@ rate = 3;", "T@ table[4] = {5, 1, 8, 2};", "T@ total = 1;"], 3)
        methods = [
            f"T@ get{k}(T@ x) const {{ return x * {self.member_term('', 'x', k)} + {k}; }}"
            for k in range(2)
        ]
        methods.append(f"void advance(T@ x) {{ bias += x + {self.member_term('', 'x', 1)}; }}")
        if dice.chance(0.3):
            return ["struct Base@ { T@ bias = 7; };", "struct Model@ : Base@ {", *fields, *methods]
        return ["struct Model@ {", "T@ bias = 7;", *fields, *methods]

    def pure_lambda(self) -> str:
        name, capture = self.name("f"), self.dice.choice(self.captures)
        body = "x += scale; return x * x;" if self.is_awkward else "return x * scale + 1;"
        self.lambdas.append(f"auto {name} = {capture}(T@ x) {{ {body} }};")
        if self.dice.chance(0.5) and self.is_awkward:
            self.lambdas.append("scale += 2;")
        return name

    def term(self, in_braces: bool) -> str:
        dice, kind = self.dice, self.dice.randrange(10)
        if kind < 4:
            return self.member_term(self.owner, "i", 2 * self.calls_methods)
        if kind < 5 and (self.is_awkward or not in_braces):
            return f"{self.pure_lambda()}({dice.pick('in[i]', 'i', 'scale')})"
        if kind < 6:
            return "(Pair@{in[i], scale} + Pair@{T@(i), 2}).mixed()"
        return dice.pick("in[i]", "in[i]", "out[i]", "scale", *["carry"] * self.is_ordered)

    def value(self, in_braces: bool = False) -> str:
        return " + 3 * ".join(self.term(in_braces) for _ in range(self.dice.pick(1, 2)))

    def place(self) -> str:
        places = ["out[i]"] * 3 + ["carry", "previous"] * self.is_ordered
        return self.dice.choice(places + [f"{self.owner}bias"] * self.changes_members)

    def changing_lambda(self) -> list[str]:
        """The argument may be something that the body changes before it reads the parameter."""
        dice, name = self.dice, self.name("step")
        parameter = dice.pick(
            "T@ x", "T@ x", "const T@ x", "const T@ &x", *["auto x"] * self.is_awkward
        )
        first, second = self.place(), self.place()
        body = f"{first} = {second} + 1; {self.place()} += x;"
        self.lambdas.append(f"auto {name} = [&](int i, {parameter}) {{ {body} }};")
        return [f"{name}(i, {dice.pick(first, second, 'in[i]')});"]

    def local_lambda(self) -> list[str]:
        name, capture = self.name("v"), self.dice.pick("", "&")
        return [
            f"T@ {name} = {self.value()};",
            f"auto {name}Add = [{capture}{name}](T@ &to) {{ to += {name}; }};",
            f"{name} += 9;",
            f"{name}Add({self.place()});",
        ]

    def statement(self) -> list[str]:
        dice, local, place = self.dice, self.name("v"), self.place()
        forms = [
            lambda: [f"{place} += {self.value()};"],
            lambda: [f"sum += {self.value()};"],
            lambda: [f"Guard@ {local}(&{place}, {self.value()});", f"{local}.value += i;"],
            lambda: [f"Guard@{{&{place}, T@({self.value(in_braces=True)})}};"],
            lambda: ["{", f"Undo@ {local}({place});", f"out[i] += {self.value()};", "}"],
            lambda: [
                f"{dice.pick('T@', 'auto')} &{local} = {place};",
                f"{local} ^= {self.value()};",
            ],
            lambda: [f"const T@ &{local} = {place};", f"{place} += 2;", f"out[i] += {local};"],
            lambda: [
                f"Link@ {local}{{{place}, 2}};",
                f"{local}.to += {local}.step + {self.value()};",
            ],
            lambda: [f"addTo@({place}, {dice.pick(place, self.value())});"],
            lambda: [f"blend@({place}, {dice.pick(place, self.place())});"],
            lambda: [
                f"Pair@ {local}{{{self.value(in_braces=True)}, 4}};",
                f"T@ &{local}x = {local}.x;",
                f"{local}x += {local}.y;",
                f"{place} += {local}.mixed();",
            ],
            self.changing_lambda,
            self.changing_lambda,
        ]
        if self.is_awkward:
            forms += [self.local_lambda] * 4
        if self.changes_members and self.calls_methods:
            forms.append(lambda: [f"{self.owner}advance({self.value()});"])
        return dice.choice(forms)()

    def region(self) -> list[str]:
        body = [line for _ in range(self.dice.pick(1, 2, 2)) for line in self.statement()]
        clauses = " copy(carry, previous, sum)" * (self.construct == "serial")
        if not self.is_ordered and any(line.startswith("sum") for line in body):
            clauses = " reduction(+:sum)"
        # The extent of an array that goes to a function by address is not the compiler's to find.
        if self.home != "host loop":
            clauses += self.dice.pick(" copy(out[0:n])", " copy(out[0:n]) copyin(in[0:n])")
        head = f"#pragma acc {self.construct}{clauses}"
        return [head, "for (int i = 0; i < n; i++) {", *body, "}"]

    def host_loop(self, region: list[str]) -> list[str]:
        """Between the regions, the host reaches their data by another name."""
        alias = self.dice.pick(
            "auto &[seen, rest] = state;",
            "T@ &seen = state.out[0];",
            "T@ *const at = state.out; T@ &seen = *at;",
            "auto &[whole] = state; T@ &seen = whole[0];",
        )
        fields, seen = "T@ out[40];", "seen"
        if "rest" in alias:
            fields, seen = "T@ out[40], spare;", "seen[0]"
        between = self.dice.pick(f"history = 3 * history + {seen};", f"{seen} += pass;")
        renamed = [line.replace("out[i]", "state.out[i]") for line in self.lambdas + region]
        return [
            f"struct State@ {{ {fields} }};",
            "State@ state{};",
            alias,
            "T@ in[40], history = 0;",
            "for (int k = 0; k < 40; k++) in[k] = 7 * k;",
            *renamed[: len(self.lambdas)],
            "for (int pass = 0; pass < 3; pass++) {",
            *renamed[len(self.lambdas) :],
            between,
            "}",
            'for (int k = 0; k < n; k++) keepWhole("out", k, state.out[k]);',
            'keepWhole("history", n, history);',
        ]

    def text(self) -> str:
        dice, model, region = self.dice, self.model(), self.region()
        arrays = "" if self.home == "host loop" else ", const T@ *in, T@ *out"
        work = [
            "T@ scale = n + 2, carry = 1, previous = 0;",
            *(self.lambdas + region if arrays else self.host_loop(region)),
            'keepWhole("carry", n, carry + 1000 * previous);',
            "}",
        ]
        if self.home == "method":
            work = [f"void work(int n, T@ &sum{arrays}) {{", *work, "};"]
            call = "model.work("
        else:
            const = "" if self.changes_members else "const "
            work = [
                "};",
                f"static void work@({const}Model@ &model, int n, T@ &sum{arrays}) {{",
                *work,
            ]
            call = "work@(model, "
        # The sum may live inside the object, which the region otherwise only reads.
        total = dice.pick("sum", "sum", "model.total")
        allocations = [
            new_array("T@", name, dice.choice(PLACES), "0", "n + 1", f"{dice.randrange(1000)}, 100")
            for name in ("in", "out")
        ]
        lines = [
            f"typedef {dice.pick('unsigned', 'unsigned long')} T@;",
            *(text for name, text in TYPES.items() if any(name in line for line in work)),
            *model,
            *work,
            "static void run@(void) {",
            f"for (int n = {dice.pick(0, 1)}; n < 40; n += {dice.pick(13, 18, 33)}) {{",
            *allocations * bool(arrays),
            "Model@ model;",
            "T@ sum = 2;",
            f"{call}n, {total}{', in, out' * bool(arrays)});",
            'keepWhole("sum", n, sum + model.total);',
            'keepWhole("bias", n, model.bias);',
            "keepArrays();",
            "}",
            "}",
        ]
        return "\n".join(lines)


def objects(seed: int) -> Case:
    return Case(seed, Objects(seed).text())

"""Random closures and functors that a template passes to its region, with views, containers and
indirect calls in them.

All arithmetic is unsigned, and iteration i changes only element i of any array.
"""

from __future__ import annotations

from cases import PLACES, Case, Dice, new_array

TYPES = [
    "struct View@ { T@ *data; int step; T@ &operator()(int i) const { return data[i * step]; } };",
    "struct Rule@ { virtual ~Rule@() = default; virtual T@ apply(T@ x) const { return x + 1; } };",
    "struct Other@ { virtual ~Other@() = default; T@ spare = 9; };",
    "struct Times@ : Rule@ { T@ by = 3; T@ apply(T@ x) const override { return x * by; } };",
    "struct Listed@ : Other@, Rule@ { std::vector<T@> terms{4, 6}; "
    "T@ apply(T@ x) const override { return terms[x % terms.size()] + spare; } };",
    "struct Store@ { std::vector<T@> cells; std::vector<std::vector<T@>> rows; "
    "std::vector<std::unique_ptr<Rule@>> rules; };",
    "static T@ halve@(T@ x) { return x / 2; }",
    "static T@ square@(T@ x) { return x * x; }",
    "template <typename F> static T@ twice@(const F &f, T@ x) { return f(f(x)); }",
    "template <typename F> struct Backwards@ { F body; int last; "
    "void operator()(int i) const { body(last - i); } };",
]
FILLING = [
    "Store@ store;",
    "for (int k = 0; k <= n; k++) {",
    "store.cells.push_back(5 * k);",
    "store.rows.emplace_back(k % 3, k);",
    "store.rules.emplace_back(k % 3 == 0 ? new Rule@ : k % 3 == 1 ? (Rule@ *)new Times@ "
    ": new Listed@);",
    "}",
]


class Closures:
    def __init__(self, seed: int) -> None:
        self.dice = Dice(seed)
        self.home = self.dice.pick("function", "template", "method", "method outside")
        self.has_store = False
        self.extras: list[str] = []

    def term(self) -> str:
        terms = ["in[i]", "out[i]", "view(i)", "scale", "weights[i % 3]", "Count", "pointer(i)"]
        terms += ["twice@(pointer, in[i])", "rule.apply(i)", "helper(in[i])", *self.extras]
        terms += ["twice@([&](T@ x) { return x + scale; }, i)"]
        if self.has_store:
            terms += ["store.cells[i]", "store.rows[i].size()", "store.rules[i]->apply(in[i])"] * 2
        if self.home.startswith("method"):
            terms += ["bias", "this->bias", "shifted(i)"]
        return self.dice.choice(terms)

    def statement(self) -> str:
        value = " + 3 * ".join(self.term() for _ in range(self.dice.pick(1, 2, 3)))
        forms = [f"out[i] += {value};", f"view(i) ^= {value};"]
        forms.append(f"if (in[i] % 2) out[i] = {value};")
        if self.has_store:
            forms.append(f"store.cells[i] += {value};")
            forms.append(f"for (T@ &item : store.rows[i]) item += {value};")
        return self.dice.choice(forms)

    def launch(self, number: int) -> list[str]:
        dice = self.dice
        self.has_store, self.extras = dice.chance(0.4), []
        captures = dice.pick(["=", "&rule"] + ["&store"] * self.has_store, ["&"], ["&", "scale"])
        if dice.chance(0.3):
            captures.append(f"own = scale + {number}")
            self.extras = ["own"]
        if self.home.startswith("method") and dice.chance(0.3):
            captures.append("*this")
        body = [self.statement() for _ in range(dice.pick(1, 1, 2))]
        head = f"auto body{number} = [{', '.join(captures)}]({dice.pick('int', 'auto')} i) {{"
        passed = dice.pick(*[f"body{number}"] * 3, f"Backwards@<decltype(body{number})>")
        passed += f"{{body{number}, n - 1}}" * passed.startswith("Backwards")
        # A copy keeps the value that it was made with.
        return [head, *body, "};", *["scale += 2;"] * dice.chance(0.4), f"forall@(n, {passed});"]

    def work(self) -> list[str]:
        dice = self.dice
        launches = [line for number in range(dice.pick(1, 2)) for line in self.launch(number)]
        return [
            *FILLING,
            "T@ scale = n + 2, weights[3] = {7, 1, 4};",
            *["constexpr int Count = 4;"] * (self.home != "template"),
            "const View@ view{out, 1};",
            "T@ (*pointer)(T@) = n % 2 ? halve@ : square@;",
            f"const {dice.pick('Times@', 'Listed@', 'Rule@')} chosen{{}};",
            "const Rule@ &rule = chosen;",
            f"const auto helper = [{dice.pick('=', '&')}](T@ x) {{ return x ^ scale; }};",
            "#pragma acc data copy(out[0:n + 1]) copyin(in[0:n + 1])",
            "{",
            *launches,
            "}",
            "for (int k = 0; k < n; k++)",
            'keepWhole("store", k, store.cells[k] + (k % 3 ? store.rows[k].back() : 0));',
            "}",
        ]

    def function(self) -> tuple[list[str], str]:
        """The definition, and the start of its call."""
        head = "(int n, const T@ *in, T@ *out)"
        if self.home == "function":
            return [f"static void work@{head} {{", *self.work()], "work@("
        if self.home == "template":
            return [f"template <int Count> void work@{head} {{", *self.work()], "work@<5>("
        start = "class Model@ { T@ bias = 7; T@ shifted(T@ x) const { return x + bias; } public:"
        if self.home == "method":
            return [start, f"void work{head} {{", *self.work(), "};"], "Model@().work("
        definition = [f"void work{head}; }};", f"void Model@::work{head} {{", *self.work()]
        return [start, *definition], "Model@().work("

    def text(self) -> str:
        dice = self.dice
        definition, call = self.function()
        allocations = [
            new_array("T@", name, dice.choice(PLACES), "0", "n + 1", f"{dice.randrange(1000)}, 100")
            for name in ("in", "out")
        ]
        construct = dice.pick("parallel loop", "parallel loop", "kernels", "serial loop")
        passing = dice.pick("F ", "const F &", "F &&")
        lines = [
            "#include <memory>",
            "#include <vector>",
            f"typedef {dice.pick('unsigned', 'unsigned long')} T@;",
            f"template <typename F> void forall@(int n, {passing}f) {{",
            f"#pragma acc {construct}",
            "for (int i = 0; i < n; i++) f(i);",
            "}",
            *TYPES,
            *definition,
            "static void run@(void) {",
            f"for (int n = {dice.pick(0, 1)}; n < 40; n += {dice.pick(13, 18, 33)}) {{",
            *allocations,
            f"{call}n, in, out);",
            "keepArrays();",
            "}",
            "}",
        ]
        return "\n".join(lines)


def closures(seed: int) -> Case:
    return Case(seed, Closures(seed).text())

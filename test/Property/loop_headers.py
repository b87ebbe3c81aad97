"""Random loop headers over any integer type. The caller discards those that never end."""

import dataclasses

from cases import Dice
from expressions import Expr, Reach, Type, Variables, binary, cast, constant, variable
from statements import Header, Simple, assign, declare

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


class Headers:
    def __init__(self, dice: Dice, name: str, kind: Type, count: Expr) -> None:
        """`count` is about the number of iterations."""
        self.dice, self.kind, self.count = dice, kind, count
        self.index = variable(name, kind, count.reach)

    def step(self, size: int) -> Simple:
        name, sign = self.index.text, "+" if size > 0 else "-"
        texts = [f"{name} {sign}= {abs(size)}", f"{name} = {name} {sign} {abs(size)}"]
        if abs(size) == 1:
            texts += [f"{name}{sign * 2}", f"{sign * 2}{name}"] * 2
        if size < 0:
            texts.append(f"{name} += {size}")
        return assign(self.index, binary(self.index, sign, abs(size)), self.dice.choice(texts))

    def header(self, first: Expr, symbol: str, bound: Expr, step: int) -> Header:
        condition = binary(self.index, symbol, bound)
        if self.dice.chance(0.15):
            condition = binary(bound, MIRRORED[symbol], self.index)
        start = declare(self.index.text, self.kind, first)
        header = Header(start, condition, self.step(step), self.index, self.index, True)
        return self.irregular(header, self.index) if symbol == "!=" and abs(step) > 1 else header

    def irregular(self, header: Header, position: Expr) -> Header:
        position = dataclasses.replace(position, reach=max(position.reach, Reach.BOUNDED))
        return dataclasses.replace(header, position=position, is_canonical=False)

    def stride(self) -> int:
        return self.dice.pick(1, 1, 1, 1, 2, 3)

    def upward(self) -> Header:
        first = constant(self.dice.pick(0, 0, 0, 0, 1, 2, -2))
        return self.header(first, self.dice.pick("<", "<", "<", "<="), self.count, self.stride())

    def downward(self) -> Header:
        first = self.dice.pick(self.count, binary(self.count, "-", 1))
        last = constant(self.dice.pick(0, 0, 1, -1))
        return self.header(first, self.dice.pick(">", ">="), last, -self.stride())

    def until_equal(self) -> Header:
        size = self.stride()
        end = self.count if size == 1 else binary(self.count, "*", size)
        if self.dice.chance(0.5):
            return self.header(constant(0), "!=", end, size)
        return self.header(end, "!=", constant(0), -size)

    def down_through_zero(self) -> Header:
        first = binary(self.count, "-", 1)
        if self.dice.chance(0.3):
            return self.irregular(self.header(first, "<", self.count, -1), self.index)
        end = self.dice.pick(cast(self.kind, constant(-1)), constant(-1, self.kind))
        header = self.header(first, "!=", end, -1)
        return self.irregular(header, self.index) if self.kind.is_unsigned else header

    def decrement_in_test(self) -> Header:
        test, step = binary(self.index, ">", 0), self.step(-1)

        def evaluate(variables: Variables) -> int:
            result = test.evaluate(variables)
            step.run(variables)
            return result

        condition = dataclasses.replace(test, text=f"{self.index}-- > 0", evaluate=evaluate)
        start = declare(self.index.text, self.kind, self.count)
        position = dataclasses.replace(self.index, reach=Reach.UNKNOWN)
        return Header(start, condition, Simple("", lambda _: None), position, self.index, False)

    def offset_in_test(self) -> Header:
        test = binary(binary(self.index, "+", self.dice.pick(1, 2)), "<", self.count)
        position = dataclasses.replace(self.index, reach=Reach.UNKNOWN)
        return self.irregular(dataclasses.replace(self.upward(), condition=test), position)

    def up_to_limit(self) -> Header:
        """Ends at the largest or the smallest value of the type."""
        if self.dice.chance(0.6):
            limit = constant(self.kind.most, self.kind)
            header = self.header(
                binary(limit, "-", self.count), self.dice.pick("<", "!="), limit, 1
            )
            position = binary(limit, "-", self.index)
        else:
            limit = constant(self.kind.least, self.kind)
            first = binary(limit, "+", self.count)
            header = self.header(first, self.dice.pick(">", "!="), limit, -1)
            position = binary(self.index, "-", limit)
        # A start that has wrapped round at an end of a wide type may leave no known extent.
        if self.kind.most >= 2**31 - 1:
            position = dataclasses.replace(position, reach=max(position.reach, Reach.BOUNDED))
        return dataclasses.replace(header, position=position)

    def across_limit(self) -> Header:
        first = constant(self.kind.most - self.dice.randrange(4), self.kind)
        header = self.header(first, "!=", cast(self.kind, binary(first, "+", self.count)), 1)
        return self.irregular(header, cast(self.kind, binary(self.index, "-", first)))

    def long_strides(self) -> Header:
        """The distance between the bounds may not fit the type."""
        size = min((self.kind.most - self.kind.least) // 8, 2**31 - 1)
        first = constant(self.kind.least, self.kind)
        last = constant(self.kind.least + size * self.dice.randrange(1, 8), self.kind)
        header = self.header(first, self.dice.pick("<", "<=", "!="), last, size)
        position = binary(binary(self.index, "/", size), "-", constant(self.kind.least // size))
        return dataclasses.replace(header, position=position)

    def any(self, wildness: float) -> Header:
        tidy = [self.upward] * 4 + [self.downward, self.until_equal]
        wild = [self.downward, self.until_equal, self.decrement_in_test, self.offset_in_test]
        wild += [self.down_through_zero, self.up_to_limit, self.across_limit] * 2
        return self.dice.choice(
            [*wild, self.long_strides] if self.dice.chance(wildness) else tidy
        )()

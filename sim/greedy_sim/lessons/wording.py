"""A rule in words, and the same rule as a strategy file."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from greedy_sim.core.positions import MOVES, Positions
from greedy_sim.files.text import printable
from greedy_sim.lessons.actions import Action
from greedy_sim.lessons.readings import Plain, Reading, Sum, Tilted, added
from greedy_sim.lessons.trees import Choice, Region, Test, Tree, choices, facts_in, lines

_WIDTH = 100


class Said(NamedTuple):
    code: str
    words: str


def _number(value: float) -> str:
    return str(int(value)) if value == int(value) else repr(value)


def _threshold(reading: Reading, least: float) -> Said:
    if not isinstance(reading, Tilted):
        return Said(_number(least), _number(least))
    second, divisor = reading.second, reading.divisor
    start = f"{_number(least)} {'+' if divisor > 0 else '-'} "
    shape = "({})" if isinstance(second, Sum) else "{}"
    end = f" / {abs(divisor)}" if abs(divisor) > 1 else ""
    if least <= 0 < divisor:
        start, end = "", end + (f" - {_number(-least)}" if least else "")
    return Said(*(start + shape.format(one) + end for one in (second.code, second.words)))


def _above(opposite: Reading, tests: Sequence[Test]) -> Said:
    low = max((-test.least for test in tests if not test.above), default=None)
    high = min((-test.least for test in tests if test.above), default=None)
    bounds = [(">", "above", low), ("<=", "at most", high)]
    said = [(sign, words, _number(one)) for sign, words, one in bounds if one is not None]
    return Said(
        " and ".join(f"{opposite.code} {sign} {number}" for sign, _, number in said),
        f"{opposite.words} is " + " but ".join(f"{words} {number}" for _, words, number in said),
    )


def _bounds(reading: Reading, tests: Sequence[Test]) -> Said:
    """All that some tests say of one reading."""
    if isinstance(reading, Sum) and reading.sign < 0 and max(t.least for t in tests) < 0:
        return _above(added(reading.second, reading.first, -1), tests)  # With no minus sign.
    code, words = reading.code, reading.words
    if isinstance(reading, Plain) and reading.denial:
        return Said(code, words) if tests[0].above else Said(*reading.denial)
    low = max((test.least for test in tests if test.above), default=None)
    high = min((test.least for test in tests if not test.above), default=None)
    if isinstance(reading, Plain) and reading.step:
        values = reading.values
        values = values[(values >= (-1e300 if low is None else low))]
        if len(left := set(values[values < (1e300 if high is None else high)].tolist())) == 1:
            only = _number(left.pop())
            return Said(f"{code} == {only}", f"{words} is {only}")
    start, end = (None if one is None else _threshold(reading, one) for one in (low, high))
    if start and end:
        return Said(
            f"{start.code} <= {code} < {end.code}",
            f"{words} is at least {start.words} but below {end.words}",
        )
    if start:
        return Said(f"{code} >= {start.code}", f"{words} is at least {start.words}")
    assert end
    return Said(f"{code} < {end.code}", f"{words} is below {end.words}")


def condition(region: Region) -> Said:
    readings = dict.fromkeys(test.reading for test in region)
    parts = [_bounds(one, [test for test in region if test.reading == one]) for one in readings]
    return (
        Said(*(" and ".join(texts) for texts in zip(*parts, strict=True)))
        if parts
        else Said("True", "always")
    )


def doing(choice: Choice) -> str:
    total = sum(weight for _, weight in choice.weights)
    if total == 1:
        return choice.action.words
    return " or ".join(
        f"{action.words} ({f'{weight} in {total}' if 100 % total else f'{weight / total:.0%}'})"
        for action, weight in choice.weights
    )


def _upright(line: Tree) -> Tree:
    """A line's test reads best as "at least"."""
    if isinstance(line, Choice) or line.test.above:
        return line
    return type(line)(line.test.denied(), line.no, line.yes, is_a_line=True)


@dataclass(frozen=True, eq=False)
class Rule:
    facts: Positions
    tree: Tree
    fallback: Action
    needs_fallback: bool
    """Whether a line can name an illegal move where there is a choice."""

    def _lines(self) -> list[tuple[Region, Tree]]:
        return [(region, _upright(line)) for region, line in lines(self.tree)]

    def words(self, most: int | None = None) -> list[str]:
        """The first that applies is used."""
        found = []
        for region, line in (all_lines := self._lines()):
            if isinstance(line, Choice):
                does = doing(line)
            else:
                assert isinstance(line.yes, Choice)
                assert isinstance(line.no, Choice)
                test = condition((line.test,)).words
                does = f"if {test}, {doing(line.yes)}; if not, {doing(line.no)}"
            when = "Otherwise" if all_lines[1:] else "Always"
            found.append(f"{f'When {condition(region).words}' if region else when}: {does}.")
        if self.needs_fallback:
            found.append(f"If that is not allowed: {self.fallback.words}.")
        if most == 1:
            found = [" ".join(found)]
        return list(map(printable, found))

    def source(self, parameters: Sequence[str], about: str) -> str:
        """`parameters` are all that the function may name, in their usual order."""
        parts, facts, words = [*choices(self.tree)], self.facts, self.words()
        actions = [action for _, choice in parts for action, _ in choice.weights]
        legal, wanted, one, weight, name = (
            _free(word, parameters) for word in ("legal", "wanted", "one", "weight", "name")
        )
        is_mixed = any(choice.weights[1:] for _, choice in parts)

        def answer(choice: Tree) -> str:
            assert isinstance(choice, Choice)
            code = choice.action.code
            if not (choice.action.is_named and facts.legal):
                return code
            is_risky = any(_may_be_illegal(action) for action, _ in choice.weights)
            if choice.weights[1:] or (is_risky and is_mixed):
                code = "{" + ", ".join(f"{a.code}: {n}" for a, n in choice.weights) + "}"
            return f"{legal}({code})" if is_risky else code

        body = []
        for number, (region, line) in enumerate(self._lines(), 1):
            if isinstance(line, Choice):
                result = answer(line)
            elif not facts.legal:
                result = condition(
                    (line.test if answer(line.yes) == "True" else line.test.denied(),)
                ).code
            else:
                result = (
                    f"{answer(line.yes)} if {condition((line.test,)).code} else {answer(line.no)}"
                )
            body += _comment(f"{number}. {words[number - 1]}", 4)
            body += [f"    if {condition(region).code}:"] if region else []
            body.append(f"{'    ' * (1 + bool(region))}return {result}")
        named, helpers = facts_in(parts), []
        if facts.legal and any(map(_may_be_illegal, actions)):
            fallback = self.fallback.code if self.needs_fallback else f"{facts.legal}[0]"
            named |= {*self.fallback.facts} if self.needs_fallback else set()
            why = f"{len(words)}. {words[-1]}" if self.needs_fallback else "There may be no choice."
            kept = (
                f"{{{one}: {weight} for {one}, {weight} in {wanted}.items() "
                f"if {one} in {facts.legal}}} or {fallback}"
                if is_mixed
                else f"{wanted} if {wanted} in {facts.legal} else {fallback}"
            )
            helpers += [
                f"    def {legal}({wanted}):",
                *_comment(why, 8),
                f"        return {kept}",
                "",
            ]
        if any(action.code.startswith("called(") for action in actions):
            found = f"next(({one} for {one} in {facts.legal} if repr({one}) == {name}), ...)"
            helpers += [f"    def called({name}):", f"        return {found}", ""]
        if helpers or MOVES in named or any(not action.is_named for action in actions):
            named.add(str(facts.legal))
        header = f"def {facts.function}({', '.join(fact for fact in parameters if fact in named)}):"
        top = [
            '"""A rule of thumb. The first line that applies is used."""',
            "",
            *_comment(about, 0),
        ]
        return "\n".join([*top, "", "", header, *helpers, *body, ""])


def _may_be_illegal(action: Action) -> bool:
    return action.places is not None and bool((action.places < 0).any())


def _free(name: str, taken: Sequence[str]) -> str:
    return _free(name + "_", taken) if name in taken else name


def _comment(text: str, indent: int) -> list[str]:
    start = " " * indent + "# "
    return textwrap.wrap(printable(text), _WIDTH, initial_indent=start, subsequent_indent=start)

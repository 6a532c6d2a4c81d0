"""The functions of a script that `show --as python` writes. A script holds those that it uses."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mpmath import mp  # type: ignore[import-untyped]


def is_noise(value: Any, size: Any) -> bool:
    """Whether a sum of terms of this size is 0 but for rounding. This settles ties."""
    return bool(mp.isfinite(size) and abs(value) <= size * mp.mpf(10) ** (30 - mp.dps))


def add(*terms: Any) -> Any:
    result = mp.fsum(terms)
    return mp.zero if is_noise(result, max(map(abs, terms))) else result


def multiply(a: Any, b: Any) -> Any:
    """0 times an infinity is 0, as in 0 ln 0."""
    return mp.zero if (a == 0 and mp.isinf(b)) or (mp.isinf(a) and b == 0) else a * b


def divide(a: Any, b: Any) -> Any:
    return a / b if b != 0 else mp.sign(a) * mp.inf if a != 0 else mp.nan


def power(a: Any, b: Any) -> Any:
    if mp.isnan(a) or mp.isnan(b):
        return mp.nan
    if b == 0:
        return mp.one
    if a < 0:
        exponent = whole(b)
        return mp.nan if exponent is None else (-1) ** (exponent % 2) * power(-a, b)
    if a == 0 or mp.isinf(a) or mp.isinf(b):
        return mp.exp(multiply(b, mp.log(a)))
    return a**b


def whole(a: Any) -> int | None:
    """The number as an integer, if it is one."""
    return int(mp.nint(a)) if mp.isfinite(a) and add(a, -mp.nint(a)) == 0 else None


class V:
    """A vector, with arithmetic entry by entry. A number is a vector of one entry."""

    def __init__(self, entries: Iterable[Any]) -> None:
        self.entries = list(entries)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.entries)

    def __getitem__(self, index: Any) -> V:
        at = whole(num(index).entries[0]) or 0
        return V([self.entries[at - 1] if 1 <= at <= len(self.entries) else mp.nan])

    def __neg__(self) -> V:
        return V(-a for a in self)

    def __add__(self, other: Any) -> V:
        return each(add, self, other)

    def __sub__(self, other: Any) -> V:
        return self + -other

    def __rsub__(self, other: Any) -> V:
        return -self + other

    def __mul__(self, other: Any) -> V:
        return each(multiply, self, other)

    def __truediv__(self, other: Any) -> V:
        return each(divide, self, other)

    def __rtruediv__(self, other: Any) -> V:
        return each(divide, other, self)

    def __pow__(self, other: Any) -> V:
        return each(power, self, other)

    def __rpow__(self, other: Any) -> V:
        return each(power, other, self)

    __radd__, __rmul__ = __add__, __mul__


def num(*values: Any) -> V:
    """A vector of these entries, each a number or a text such as "1/3"."""
    return V(a for value in values for a in (value if isinstance(value, V) else [mp.mpf(value)]))


def each(function: Callable[..., Any], *vectors: Any) -> V:
    columns = [num(vector).entries for vector in vectors]
    size = max(map(len, columns))
    return V(function(*(column[i % len(column)] for column in columns)) for i in range(size))


def sqrt(v: Any) -> V:
    return each(lambda a: mp.sqrt(a) if a >= 0 else mp.nan, v)


def ln(v: Any) -> V:
    return each(lambda a: mp.log(a) if a >= 0 else mp.nan, v)


def exp(v: Any) -> V:
    return each(mp.exp, v)


def magnitude(v: Any) -> V:
    return each(abs, v)


def sign(v: Any) -> V:
    return each(mp.sign, v)


def floor(v: Any) -> V:
    return each(lambda a: mp.floor(a) if whole(a) is None else mp.nint(a), v)


def largest(*vectors: Any) -> V:
    """The largest entry of one vector, or entry by entry the largest of several."""
    parts = vectors if len(vectors) > 1 else num(vectors[0]).entries
    return each(lambda *row: mp.nan if any(map(mp.isnan, row)) else max(row), *parts)


def least(*vectors: Any) -> V:
    return -largest(*(-vector for vector in vectors))


def pos(v: Any) -> V:
    return largest(v, 0)


def total(v: V) -> V:
    return num(add(*v))


def mean(v: V) -> V:
    return total(v) / len(v.entries)


def dot(a: Any, b: Any) -> V:
    return total(num(a) * b)


def norm(v: V, p: Any = 2) -> V:
    if mp.isinf(num(p).entries[0]):
        return largest(magnitude(v))
    return total(magnitude(v) ** p) ** (1 / num(p))


def logsumexp(v: V) -> V:
    top = largest(v)
    return top if mp.isinf(top.entries[0]) else top + ln(total(exp(v - top)))


def softmax(v: V) -> V:
    return normalised(exp(v - largest(v)))


def mixloss(weights: V, losses: V, eta: Any) -> V:
    best = least(where(below(0, weights), losses, mp.inf))
    if mp.isinf(num(eta).entries[0]):
        return best
    return best - ln(dot(normalised(weights), exp(eta * least(best - losses, 0)))) / eta


def argmax(v: V) -> V:
    return normalised(equal(v, largest(v)))


def argmin(v: V) -> V:
    return argmax(-v)


def normalised(v: V) -> V:
    return v / total(v) if any(v) else normalised(v + 1)


def compare(a: Any, b: Any, test: Callable[[Any], bool]) -> V:
    """1 where the test holds of a - b, 0 where it fails, and NaN where a side has no value."""
    gaps = each(lambda x, y: 0 if x == y else add(x, -y), a, b)
    return V(mp.nan if mp.isnan(gap) else mp.mpf(int(test(gap))) for gap in gaps)


def below(a: Any, b: Any) -> V:
    return compare(a, b, lambda gap: gap < 0)


def at_most(a: Any, b: Any) -> V:
    return compare(a, b, lambda gap: gap <= 0)


def equal(a: Any, b: Any) -> V:
    return compare(a, b, lambda gap: gap == 0)


def both(*truths: V) -> V:
    return each(lambda *row: mp.zero if 0 in row else mp.fprod(row), *truths)


def either(*truths: V) -> V:
    return 1 - both(*(1 - truth for truth in truths))


def where(truth: Any, yes: Any, no: Any) -> V:
    return each(lambda c, a, b: a if c == 1 else b if c == 0 else mp.nan, truth, yes, no)


def on_simplex(v: V) -> V:
    ranked = sorted(v, reverse=True)
    return pos(v - max((mp.fsum(ranked[:k]) - 1) / k for k in range(1, len(ranked) + 1)))


class Shifting:
    """The least total loss of experts with at most m switches, by dynamic programming."""

    def __init__(self) -> None:
        self.losses: list[V] = []
        self.tables: dict[int, tuple[list[V], list[V]]] = {}

    def __call__(self, m: Any) -> V:
        return self.so_far()(m)

    def so_far(self) -> Callable[[Any], V]:
        """The same function of m, which later rounds do not change."""
        rounds = len(self.losses)
        return lambda m: self.after(rounds, whole(num(m).entries[0]))

    def after(self, rounds: int, switches: int | None) -> V:
        if switches is None or switches < 0:
            return num(mp.nan)
        best, rows = self.tables.setdefault(switches, ([num(0)], [num(0)]))
        for losses in self.losses[len(best) - 1 : rounds]:
            if len(rows) <= switches:
                rows.append(rows[-1])
            fewer = [num(mp.inf), *rows]
            rows[:] = [losses + least(row, least(fewer[k])) for k, row in enumerate(rows)]
            best.append(least(rows[-1]))
        return best[rounds]


class Judge:
    """Keeps the first comparison that fails, or else the closest one."""

    def __init__(self, claim: str) -> None:
        self.claim = claim
        self.applies = True
        self.seen: list[tuple[bool, int, Any, Any]] = []
        self.undefined: list[int] = []

    def assume(self, truth: V) -> None:
        self.applies = self.applies and all(entry == 1 for entry in truth)

    def check(self, t: Any, relation: Callable[..., V], lhs: Any, rhs: Any, when: Any = 1) -> None:
        now = int(num(t).entries[0])
        entries = each(lambda *entry: entry, relation(lhs, rhs), lhs, rhs, when)
        for holds, a, b, is_selected in entries:
            if not self.applies or is_selected == 0:
                continue
            if mp.isnan(holds) or mp.isnan(is_selected):
                self.undefined.append(now)
            else:
                self.seen.append((holds == 1, now, a, b))

    def verdict(self) -> tuple[str, int]:
        """The verdict, and the first round that makes it other than a pass."""
        failures = [now for holds, now, _, _ in self.seen if not holds]
        if failures:
            return "violated", failures[0]
        if self.undefined:
            return "undecided, as a side has no value", self.undefined[0]
        return "holds" if self.seen else "nothing was compared", 0

    def report(self) -> None:
        verdict, now = self.verdict()
        sides = self.seen if verdict == "holds" else [s for s in self.seen if s[:2] == (False, now)]
        if sides:
            _, now, lhs, rhs = max(sides, key=lambda seen: closeness(*seen[2:]))
        place = f"{', closest' if verdict == 'holds' else ''} in round {now}" if now else ""
        print(f"{self.claim}: {verdict}{place}")
        if sides:
            digits = 30
            while (
                add(lhs, -rhs) and digits < mp.dps and mp.nstr(lhs, digits) == mp.nstr(rhs, digits)
            ):
                digits *= 2
            print("lhs", mp.nstr(lhs, digits))
            print("rhs", mp.nstr(rhs, digits))


def closeness(lhs: Any, rhs: Any) -> Any:
    if mp.isinf(lhs) or mp.isinf(rhs):
        return mp.inf if lhs > rhs else -mp.inf
    return lhs / rhs if rhs > 0 else lhs - rhs


def recompute(play: Callable[[], Judge], verdict: str = "", first_round: int = 0) -> None:
    """Plays the case and reports it. A margin may be too small for 120 digits, so it tries more
    before it contradicts the stored verdict."""
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    for digits in (120, 480, 1920, 7680, 30720):
        mp.dps = digits
        judge = play()
        found, now = judge.verdict()
        if verdict in ("", found) and first_round in (0, now):
            break
        print(f"At {digits} digits: {found}. This is not what was stored.", file=sys.stderr)
    judge.report()

"""The functions of a script that `show --as python` writes. A script holds those that it uses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mpmath import mp  # type: ignore[import-untyped]

mp.dps = 120


def is_noise(value: Any, size: Any) -> bool:
    """Whether a sum of terms of this size is 0 but for rounding. This settles ties."""
    return bool(mp.isfinite(size) and abs(value) <= size * mp.mpf(10) ** (30 - mp.dps))


def add(*terms: Any) -> Any:
    result = mp.fsum(terms)
    return mp.zero if is_noise(result, max(map(abs, terms))) else result


def divide(a: Any, b: Any) -> Any:
    return a / b if b != 0 else mp.sign(a) * mp.inf if a != 0 else mp.nan


def power(a: Any, b: Any) -> Any:
    result = a**b if a != 0 or b >= 0 else mp.inf
    return result if isinstance(result, mp.mpf) else mp.nan


class V:
    """A vector, with arithmetic entry by entry. A number is a vector of one entry."""

    def __init__(self, entries: Iterable[Any]) -> None:
        self.entries = list(entries)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.entries)

    def __getitem__(self, index: Any) -> V:
        return V([self.entries[int(num(index).entries[0]) - 1]])

    def __neg__(self) -> V:
        return V(-a for a in self)

    def __add__(self, other: Any) -> V:
        return each(add, self, other)

    def __sub__(self, other: Any) -> V:
        return self + -other

    def __rsub__(self, other: Any) -> V:
        return -self + other

    def __mul__(self, other: Any) -> V:
        return each(mp.fmul, self, other)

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
    return each(lambda a: mp.nint(a) if add(a, -mp.nint(a)) == 0 else mp.floor(a), v)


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
    return largest(v) + ln(total(exp(v - largest(v))))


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
        self.tables: dict[int, tuple[int, list[V]]] = {}

    def __call__(self, m: Any) -> V:
        switches = int(num(m).entries[0])
        done, rows = self.tables.get(switches, (0, [num(0)] * (switches + 1)))
        for losses in self.losses[done:]:
            fewer = [num(mp.inf), *rows]
            rows = [losses + least(row, least(fewer[k])) for k, row in enumerate(rows)]
        self.tables[switches] = (len(self.losses), rows)
        return least(rows[-1])


class Judge:
    """Keeps the first comparison that fails, or else the closest one."""

    def __init__(self, claim: str) -> None:
        self.claim = claim
        self.seen: list[tuple[bool, int, Any, Any]] = []

    def check(self, t: Any, relation: Callable[..., V], lhs: Any, rhs: Any, when: Any = 1) -> None:
        entries = each(lambda *entry: entry, relation(lhs, rhs), lhs, rhs, when)
        for holds, a, b, is_selected in entries:
            if is_selected == 1 and mp.isfinite(a) and mp.isfinite(b):
                self.seen.append((holds == 1, int(num(t).entries[0]), a, b))

    def report(self, digits: int) -> None:
        failures = [seen for seen in self.seen if not seen[0]]
        first = [seen for seen in failures if seen[1] == failures[0][1]]
        if not self.seen:
            print(f"{self.claim}: nothing was compared")
            return
        shown = max(first or self.seen, key=lambda s: s[2] / s[3] if s[3] > 0 else s[2] - s[3])
        place = f"{'' if failures else ', closest'} in round {shown[1]}" if shown[1] else ""
        print(f"{self.claim}: {'violated' if failures else 'holds'}{place}")
        print("lhs", mp.nstr(shown[2], digits))
        print("rhs", mp.nstr(shown[3], digits))

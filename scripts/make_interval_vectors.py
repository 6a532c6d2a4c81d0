"""Prints the reference values that the interval types are tested against.

    pip install gmpy2
    python3 scripts/make_interval_vectors.py > tests/fixtures/format-1/interval-vectors.txt

Arithmetic is done in exact fractions and the functions by MPFR, which rounds correctly, so the
output does not depend on the machine or on the version of either library.
"""

import hashlib
import operator
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import gmpy2  # type: ignore[import-untyped, unused-ignore]

BITS = 272
HEADER = f"""\
format 1
# Made by scripts/make_interval_vectors.py. Each line is: operation, arguments, relation, value.
# MpE is the hexadecimal integer M times 2^E. After "=" the value is exact. After ">" it is the
# result rounded down to {BITS} bits, so the result lies strictly between MpE and (M+1)pE."""

MPFR: Any = gmpy2
TINIEST = 2.0**-1074
SMALLEST_NORMAL = 2.0**-1022
LARGEST = (2 - 2.0**-52) * 2.0**1023
NEAR_ONE = [1 - 2.0**-53, 1.0, 1 + 2.0**-52]
EXTREMES = [
    TINIEST,
    3 * TINIEST,
    SMALLEST_NORMAL,
    1e-160,
    1e-139,
    1e139,
    1e160,
    LARGEST,
]
EXP_EDGES = [
    709.782712893384,
    709.7827128933841,
    710.0,
    708.4,
    745.13,
    745.14,
    746.0,
    2000.0,
]
DECIMALS = """
    0 -0 1 0.1 -0.1 0.5 0.25 0.125 0.75 0.35 1/3 -2/7 1e22 1e23 1e-22 1e-23 1e-44 1e-45
    9007199254740992 9007199254740993 -9007199254740995 9223372036854775807 0.9007199254740993
    0.99999999999999999 1.00000000000000001 0.000000000000000000000123456789012345678
    1.7976931348623157e308 1.7976931348623158e308 1.7976931348623159e308 1e309 -1e309 1e900
    2.2250738585072011e-308 2.2250738585072014e-308 4.9406564584124654e-324 7.4e-324 7.5e-324
    2.4703282292062327e-324 2.4703282292062328e-324 -2.4703282292062328e-324 1e-330 -1e-900
    1.00000000000000011102230246251565404236316680908203125
    1.00000000000000011102230246251565404236316680908203126
    1.00000000000000033306690738754696212708950042724609374
    18014398509481985/2 36028797018963973/4 123456789012345678901234567890/7
"""


def scatter(label: str, count: int, lowest: int, highest: int) -> Iterator[float]:
    """Doubles with full mantissas and binary exponents in a range, the same on every run."""
    for index in range(count):
        word = int.from_bytes(hashlib.sha256(f"{label}{index}".encode()).digest(), "big")
        exponent = lowest + (word >> 64) % (highest - lowest + 1)
        yield float((1 + Fraction(word % 2**52, 2**52)) * Fraction(2) ** exponent)


def dyadic(value: Fraction) -> str:
    mantissa, exponent = value.numerator, 1 - value.denominator.bit_length()
    while mantissa and mantissa % 2 == 0:
        mantissa, exponent = mantissa // 2, exponent + 1
    return f"{mantissa:x}p{exponent}"


def result(value: Fraction, *, is_exact: bool = True) -> str:
    exponent = value.numerator.bit_length() - value.denominator.bit_length() - BITS
    if abs(value) >= Fraction(2) ** (exponent + BITS):
        exponent += 1
    mantissa, rest = divmod(value, Fraction(2) ** exponent)
    return f"= {dyadic(value)}" if is_exact and rest == 0 else f"> {mantissa:x}p{exponent}"


def function(name: str, *arguments: float) -> str:
    with MPFR.context(precision=BITS, round=MPFR.RoundDown):
        apply = {
            "exp": MPFR.exp,
            "ln": MPFR.log,
            "sqrt": MPFR.sqrt,
            "pow": operator.pow,
        }[name]
        value = apply(*map(MPFR.mpfr, arguments))
    exact = Fraction(*map(int, value.as_integer_ratio()))
    spelled = " ".join(dyadic(Fraction(argument)) for argument in arguments)
    return f"{name} {spelled} {result(exact, is_exact=value.rc == 0)}"


def arithmetic() -> Iterator[str]:
    pairs = [(3.0, 4.0), (1.0, 3.0), (0.1, 0.1), (0.0, LARGEST), (1.0, 2.0**-53)]
    pairs += zip(NEAR_ONE, reversed(NEAR_ONE), strict=True)
    pairs += [(a, b) for a in EXTREMES for b in (a, 0.3, LARGEST)]
    pairs += zip(scatter("left", 6, -30, 30), scatter("right", 6, -30, 30), strict=True)
    operations = {"add": operator.add, "mul": operator.mul, "div": operator.truediv}
    for index, (left, right) in enumerate(pairs):
        a, b = Fraction(left) * (-1) ** index, Fraction(right) * (-1) ** (index // 2)
        for name, operation in operations.items():
            yield f"{name} {dyadic(a)} {dyadic(b)} {result(operation(a, b))}"


def functions() -> Iterator[str]:
    for x in [
        0.0,
        TINIEST,
        *(2.0**-k for k in (53, 54, 65, 66, 130)),
        1.0,
        *EXP_EDGES,
        *scatter("exp", 16, -12, 9),
    ]:
        yield function("exp", x)
        yield function("exp", -x)
    for x in [*EXTREMES, *NEAR_ONE, 0.25, 2.0, 9.0, *scatter("root", 20, -1074, 1023)]:
        yield function("ln", x)
        yield function("sqrt", x)
    for x in [*NEAR_ONE, 4.0, 0.1, *scatter("base", 3, -3, 3)]:
        for y in [0.0, 0.5, 3.0, -2.0, -1.5, 1 / 3, 500.25]:
            yield function("pow", x, y)
    for x, y in [
        (0.0, 0.0),
        (0.0, 0.5),
        (-2.0, 3.0),
        (-0.1, -2.0),
        (TINIEST, 0.5),
        (LARGEST, 1.5),
    ]:
        yield function("pow", x, y)


def main() -> None:
    print(HEADER)
    for text in DECIMALS.split():
        print("of", text, result(Fraction(text)))
    print(*arithmetic(), *functions(), sep="\n")


if __name__ == "__main__":
    main()

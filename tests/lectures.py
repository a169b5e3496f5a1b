"""The first lecture's data, typed in again so that the tests do not lean on slr's own copy."""

from fractions import Fraction

X = [39, 43, 21, 64, 57, 47, 28, 75, 34, 52]
Y = [65, 78, 52, 82, 92, 89, 73, 98, 56, 75]
SLOPE, INTERCEPT = Fraction(1894, 2474), 76 - Fraction(1894, 2474) * 46


def table(pattern, header="", footer=""):
    """The data as text, with {i}, {x} and {y} filled in on each line."""
    return header + "".join(pattern.format(i=i, x=x, y=y) + "\n" for i, (x, y) in enumerate(zip(X, Y), 1)) + footer

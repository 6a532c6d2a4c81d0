//! Values of formulas, which may be infinite on the way: `min(1, 1/Lstar)` is 1 at `Lstar = 0`.

use super::Real;

pub(super) enum Extended<T> {
    Finite(T),
    /// A positive number over zero.
    Infinite,
    /// Certainly outside a function's domain. Where that is not certain, `T` itself is undefined.
    Undefined,
}

use Extended::{Finite, Infinite, Undefined};

impl<T: Real> Extended<T> {
    pub(super) fn finite(self) -> Option<T> {
        if let Finite(value) = self { Some(value) } else { None }
    }

    /// Applies `+`, `-`, `*`, `/`, `^`, or `<` and `>` for the smaller and the larger.
    pub(super) fn combine(self, operator: char, other: Self) -> Self {
        match (self, operator, other) {
            (Undefined, ..) | (.., Undefined) => Undefined,
            (Finite(a), '/', Finite(b)) if b.is_zero() && a.sign().is_some() => {
                if a.is_positive() {
                    Infinite
                } else {
                    Undefined
                }
            }
            (Finite(a), _, Finite(b)) => Finite(match operator {
                '+' => a + b,
                '-' => a - b,
                '*' => a * b,
                '/' => a / b,
                '<' => a.smaller(&b),
                '>' => a.larger(&b),
                _ => a.pow(&b),
            }),
            (Infinite, '<', other) | (other, '<', Infinite) => other,
            (_, '+' | '>', _) | (Infinite, '-', Finite(_)) => Infinite,
            (Infinite, '*' | '/' | '^', Finite(a)) | (Finite(a), '*', Infinite)
                if a.is_positive() =>
            {
                Infinite
            }
            _ => Undefined,
        }
    }

    /// Applies a function that grows without bound, unless `is_outside` its domain.
    pub(super) fn rising(self, function: fn(&T) -> T, is_outside: fn(&T) -> bool) -> Self {
        match self {
            Finite(value) if is_outside(&value) => Undefined,
            Finite(value) => Finite(function(&value)),
            other => other,
        }
    }
}

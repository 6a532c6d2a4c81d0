//! Bounds on a term over a box whose ends may be open or infinite.
//!
//! They hold at the points where the term has a value, and say nothing of the others: `ln x` on
//! [−1, 1] is at most 0.

use std::collections::HashMap;

use super::region::{End, Region};
use super::term::{Kind, Term, power};
use crate::num::{Number, Real, pi};

/// Past this argument `exp` is bounded as if it went no further, or not at all.
const LARGEST_EXPONENT: i64 = 1_000_000;

/// A real number, which `value` encloses. No value passes it, nor reaches it if it is open.
#[derive(Clone)]
pub(crate) struct Bound<T> {
    pub(crate) value: T,
    is_open: bool,
}

/// A lower and an upper bound, where there is one.
#[derive(Clone)]
pub(crate) struct Enclosure<T> {
    pub(crate) lo: Option<Bound<T>>,
    pub(crate) hi: Option<Bound<T>>,
}

impl<T: Real> Bound<T> {
    fn closed(value: T) -> Option<Self> {
        Some(Self { value, is_open: false })
    }

    fn open_zero() -> Option<Self> {
        Some(Self { value: T::zero(), is_open: true })
    }

    fn map(&self, monotone: impl FnOnce(&T) -> T) -> Self {
        Self { value: monotone(&self.value), is_open: self.is_open }
    }
}

impl<T: Real> Enclosure<T> {
    const EVERYTHING: Self = Self { lo: None, hi: None };

    fn point(value: T) -> Self {
        Self { lo: Bound::closed(value.clone()), hi: Bound::closed(value) }
    }

    /// Whether all values are above zero, or at least zero if `is_strict` is not set.
    pub(crate) fn is_above_zero(&self, is_strict: bool) -> bool {
        self.lo.as_ref().is_some_and(|Bound { value, is_open }| {
            if is_strict && !is_open { value.is_positive() } else { value.is_nonnegative() }
        })
    }

    pub(crate) fn negated(&self) -> Self {
        let flip = |end: &Option<Bound<T>>| Some(end.as_ref()?.map(|value| -value.clone()));
        Self { lo: flip(&self.hi), hi: flip(&self.lo) }
    }

    fn plus(&self, other: &Self) -> Self {
        let add = |a: &Option<Bound<T>>, b: &Option<Bound<T>>| {
            let a = a.as_ref()?;
            let b = b.as_ref()?;
            Some(Bound { value: a.value.clone() + &b.value, is_open: a.is_open || b.is_open })
        };
        Self { lo: add(&self.lo, &other.lo), hi: add(&self.hi, &other.hi) }
    }

    /// A bound on the positive part.
    fn top(&self) -> Option<T> {
        Some(self.hi.as_ref()?.value.positive_part())
    }

    /// A bound on the absolute value.
    pub(crate) fn magnitude(&self) -> Option<T> {
        Some(self.top()?.larger(&self.negated().top()?))
    }

    /// Bounds from minus one number to another.
    fn around_zero(below: Option<T>, above: Option<T>) -> Self {
        Self {
            lo: below.and_then(|below| Bound::closed(-below)),
            hi: above.and_then(Bound::closed),
        }
    }

    /// The bounds of the absolute value and whether the sign is minus, if all values share a sign.
    fn signed(&self) -> Option<(Self, bool)> {
        if self.is_above_zero(false) {
            return Some((self.clone(), false));
        }
        Some((self.negated(), true)).filter(|(size, _)| size.is_above_zero(false))
    }

    fn times(&self, other: &Self) -> Self {
        if let (Some((a, is_a_negative)), Some((b, is_b_negative))) =
            (self.signed(), other.signed())
        {
            // An open end stays open unless the other factor may be 0.
            let end = |x: &Option<Bound<T>>, y: &Option<Bound<T>>| {
                let x = x.as_ref()?;
                let y = y.as_ref()?;
                let is_open = (x.is_open && (y.is_open || y.value.is_positive()))
                    || (y.is_open && x.value.is_positive());
                Some(Bound { value: x.value.clone() * &y.value, is_open })
            };
            let size = Self { lo: end(&a.lo, &b.lo), hi: end(&a.hi, &b.hi) };
            return if is_a_negative == is_b_negative { size } else { size.negated() };
        }
        let product = |a: &Option<T>, b: &Option<T>| {
            if [a, b].into_iter().flatten().any(T::is_zero) {
                Some(T::zero())
            } else {
                Some(a.clone()? * b.as_ref()?)
            }
        };
        let larger = |a: Option<T>, b: Option<T>| Some(a?.larger(&b?));
        let [(a, minus_a), (b, minus_b)] = [self, other].map(|x| (x.top(), x.negated().top()));
        Self::around_zero(
            larger(product(&a, &minus_b), product(&minus_a, &b)),
            larger(product(&a, &b), product(&minus_a, &minus_b)),
        )
    }

    fn power(&self, exponent: &Number) -> Self {
        let exact = exponent.to_dashu();
        let is_odd = exact.numerator().trailing_zeros() == Some(0);
        let raise = |size: Self| size.power_of_nonnegative(exponent);
        let from_zero = |top| Self::around_zero(Some(T::zero()), top);
        match self.signed() {
            Some((size, false)) => raise(size),
            _ if !exact.is_int() => raise(from_zero(self.top())),
            Some((size, true)) if is_odd => raise(size).negated(),
            Some((size, true)) => raise(size),
            None if !is_odd => raise(from_zero(self.magnitude())),
            None if *exponent < Number::ZERO => Self::EVERYTHING,
            None => {
                let side = |side: &Self| Some(power(&side.top()?, exponent));
                Self::around_zero(side(&self.negated()), side(self))
            }
        }
    }

    fn power_of_nonnegative(&self, exponent: &Number) -> Self {
        let raise = |end: &Bound<T>| end.map(|value| power(value, exponent));
        if *exponent > Number::ZERO {
            return Self { lo: self.lo.as_ref().map(raise), hi: self.hi.as_ref().map(raise) };
        }
        Self {
            lo: positive(&self.hi).map(raise).or_else(Bound::open_zero),
            hi: positive(&self.lo).map(raise),
        }
    }

    fn exp(&self) -> Self {
        let cap = T::int(LARGEST_EXPONENT);
        let lo = self.lo.as_ref().map(|lo| lo.map(|value| value.smaller(&cap).exp()));
        let hi = self.hi.as_ref().filter(|hi| hi.value.at_most(&cap) == Some(true));
        // The lower bound may have underflowed, while the values stay above zero.
        let lo = lo.filter(|lo| lo.value.is_positive()).or_else(Bound::open_zero);
        Self { lo, hi: hi.map(|hi| hi.map(T::exp)) }
    }

    fn ln(&self) -> Self {
        let ln = |end: &Option<Bound<T>>| Some(positive(end)?.map(T::ln));
        Self { lo: ln(&self.lo), hi: ln(&self.hi) }
    }
}

fn positive<T: Real>(end: &Option<Bound<T>>) -> Option<&Bound<T>> {
    end.as_ref().filter(|end| end.value.is_positive())
}

/// Encloses terms over one box.
pub(crate) struct Encloser<T> {
    variables: Vec<Enclosure<T>>,
    known: HashMap<Term, Enclosure<T>>,
}

impl<T: Real> Encloser<T> {
    pub(crate) fn new(region: &Region) -> Self {
        let bound = |end: &Option<End>| {
            end.as_ref().map(|end| Bound { value: end.at.value(&[]), is_open: end.is_open })
        };
        let ranges =
            region.0.iter().map(|range| Enclosure { lo: bound(&range.lo), hi: bound(&range.hi) });
        Self { variables: ranges.collect(), known: HashMap::new() }
    }

    /// Bounds from those of each part in turn.
    pub(crate) fn enclose(&mut self, term: &Term) -> Enclosure<T> {
        if let Some(known) = self.known.get(term) {
            return known.clone();
        }
        let enclosure = match term.kind() {
            Kind::Number(number) => return Enclosure::point(T::of(number)),
            Kind::Variable(index) => {
                return self.variables.get(*index).cloned().unwrap_or(Enclosure::EVERYTHING);
            }
            Kind::Pi => Enclosure::point(pi()),
            Kind::Sum(a, b) => self.enclose(a).plus(&self.enclose(b)),
            Kind::Product(a, b) => self.enclose(a).times(&self.enclose(b)),
            Kind::Power(base, exponent) => self.enclose(base).power(exponent),
            Kind::Exp(inner) => self.enclose(inner).exp(),
            Kind::Ln(inner) => self.enclose(inner).ln(),
        };
        self.known.insert(term.clone(), enclosure.clone());
        enclosure
    }

    /// Whether the term certainly has a value and derivatives of every order throughout the box.
    pub(crate) fn is_smooth(&mut self, term: &Term) -> bool {
        term.parts().into_iter().filter_map(Need::of).all(|(inner, need)| {
            let values = self.enclose(inner);
            values.is_above_zero(true)
                || (need == Need::NotZero && values.negated().is_above_zero(true))
        })
    }

    /// A lower bound from Taylor's theorem at the centre c of a bounded box of half-widths r.
    ///
    /// With d = x − c, f(x) = f(c) + Σ gᵢdᵢ + Σ Hᵢⱼdᵢdⱼ/2, where g is the gradient at c and H the
    /// Hessian at some point of the box. A mixed term is at least −|Hᵢⱼ|rᵢrⱼ. If h ≤ Hᵢᵢ, then
    /// gᵢdᵢ + h·dᵢ²/2 is least at |dᵢ| = rᵢ, or at |gᵢ|/h if h is positive and that is nearer.
    pub(crate) fn taylor_bound(&mut self, term: &Term) -> Option<T> {
        let used = term.variables();
        let mut centre = vec![T::zero(); self.variables.len()];
        let mut radii = HashMap::new();
        for &i in &used {
            let Enclosure { lo: Some(lo), hi: Some(hi) } = self.variables.get(i)?.clone() else {
                return None;
            };
            centre[i] = (hi.value.clone() + &lo.value) / T::int(2);
            radii.insert(i, (hi.value - lo.value) / T::int(2));
        }
        self.is_smooth(term).then_some(())?;
        let known = &mut HashMap::new();
        let mut bound = term.remembered_value(&centre, known);
        for &i in &used {
            let derivative = term.derivative(i);
            let slope = derivative.remembered_value(&centre, known).magnitude();
            let curvature = self.enclose(&derivative.derivative(i)).lo?.value;
            let (curvature, reach) = if curvature.is_positive() {
                (curvature.clone(), radii[&i].smaller(&(slope.clone() / curvature)))
            } else {
                (curvature.smaller(&T::zero()), radii[&i].clone())
            };
            bound = bound + (curvature * &reach / T::int(2) - slope) * reach;
            for &j in used.iter().filter(|&&j| j < i) {
                bound = bound
                    - self.enclose(&derivative.derivative(j)).magnitude()?
                        * &radii[&i]
                        * &radii[&j];
            }
        }
        Some(bound)
    }
}

/// What an operation needs of its argument to have derivatives of every order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    NotZero,
    Positive,
    /// Positive, though a root is also continuous where its argument falls to 0.
    Root,
}

impl Need {
    /// The argument of the term's outermost operation, if that needs anything of it.
    pub(crate) fn of(term: &Term) -> Option<(&Term, Self)> {
        match term.kind() {
            Kind::Ln(inner) => Some((inner, Self::Positive)),
            Kind::Power(base, exponent) => Some((base, Self::of_power(exponent)?)),
            _ => None,
        }
    }

    pub(crate) fn of_power(exponent: &Number) -> Option<Self> {
        match (exponent.to_dashu().is_int(), *exponent < Number::ZERO) {
            (true, false) => None,
            (true, true) => Some(Self::NotZero),
            (false, true) => Some(Self::Positive),
            (false, false) => Some(Self::Root),
        }
    }
}

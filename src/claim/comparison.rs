use std::cmp::Ordering;
use std::sync::Arc;

use crate::num::{Extended, Field, Infinity, Quantity, Rational, Real, agree, unknown};

/// What stands for infinity in a ratio, which must be a number.
const HUGE: f64 = 1e300;

/// One inequality or equality of a claim, with both sides evaluated. See [`at_most`].
#[derive(Clone, Debug)]
#[must_use = "a comparison does nothing until a judge checks it"]
pub struct Comparison<T> {
    pub(super) label: &'static str,
    pub(super) lhs: T,
    pub(super) rhs: T,
    relation: Relation,
    slack: Option<T>,
    trivial: Option<T>,
    /// The two sides plus a common term, whose ratio says more than their own.
    shifted: Option<(T, T)>,
    pub(super) is_step: bool,
    form: Form,
}

/// What its sides are. The field of a side that is no finite number holds an undefined value, so
/// whatever reads that field alone decides nothing.
#[derive(Clone, Debug)]
enum Form {
    Finite,
    /// At least one of the two is infinite.
    Infinite([Option<Infinity>; 2]),
    /// This term of a side, or of the claim's condition, has no value.
    Missing(Arc<str>),
    /// The claim's condition leaves it out. It adds nothing to a mean.
    LeftOut,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Relation {
    AtMost,
    Below,
    Equal,
}

/// `lhs ≤ rhs`. The label is the inequality as a reader knows it.
pub fn at_most<T>(label: &'static str, lhs: T, rhs: T) -> Comparison<T> {
    let relation = Relation::AtMost;
    Comparison {
        label,
        lhs,
        rhs,
        relation,
        slack: None,
        trivial: None,
        shifted: None,
        is_step: false,
        form: Form::Finite,
    }
}

/// `lhs < rhs`.
pub fn below<T>(label: &'static str, lhs: T, rhs: T) -> Comparison<T> {
    Comparison { relation: Relation::Below, ..at_most(label, lhs, rhs) }
}

/// `lhs = rhs`, which only exact arithmetic or [`Comparison::with_slack`] can confirm.
pub fn equal<T>(label: &'static str, lhs: T, rhs: T) -> Comparison<T> {
    Comparison { relation: Relation::Equal, ..at_most(label, lhs, rhs) }
}

/// How one comparison came out.
#[derive(Clone, Copy)]
pub(super) struct Ruling {
    /// `None` if this arithmetic cannot tell.
    pub(super) is_true: Option<bool>,
    /// The sign of `rhs − lhs`, where it is known.
    pub(super) sign: Option<Ordering>,
    pub(super) is_exact: bool,
    /// Whether the two sides left the question open, and the slack settled it.
    pub(super) rests_on_slack: bool,
}

impl Ruling {
    pub(super) const OPEN: Self =
        Self { is_true: None, sign: None, is_exact: false, rests_on_slack: false };

    pub(super) fn is_equality(self) -> bool {
        self.sign == Some(Ordering::Equal)
    }
}

impl<T: Real> Comparison<T> {
    /// A comparison whose sides may be infinite, or `None` if one of them has no value.
    #[inline]
    pub(crate) fn extended(
        compare: fn(&'static str, T, T) -> Self,
        label: &'static str,
        sides: [Extended<T>; 2],
    ) -> Option<Self> {
        let infinity = |side: &Extended<T>| match side {
            Extended::Infinite(infinity) => Some(*infinity),
            _ => None,
        };
        let form = match &sides {
            [Extended::Undefined, _] | [_, Extended::Undefined] => return None,
            [Extended::Finite(_), Extended::Finite(_)] => Form::Finite,
            _ => Form::Infinite(sides.each_ref().map(infinity)),
        };
        let [lhs, rhs] = sides.map(|side| side.finite().unwrap_or_else(unknown));
        Some(Self { form, ..compare(label, lhs, rhs) })
    }

    /// A comparison that cannot be made, because this term has no value.
    pub fn without_value(label: &'static str, term: Arc<str>) -> Self {
        Self { form: Form::Missing(term), ..at_most(label, unknown(), unknown()) }
    }

    /// The place in a mean of a comparison that the claim's condition leaves out.
    pub(crate) fn left_out(label: &'static str) -> Self {
        Self { form: Form::LeftOut, ..at_most(label, T::zero(), T::zero()) }
    }
}

impl<T: Field> Comparison<T> {
    /// The term that has no value, if that is why the comparison cannot be made.
    pub(crate) fn missing_term(&self) -> Option<&Arc<str>> {
        if let Form::Missing(term) = &self.form { Some(term) } else { None }
    }

    pub(crate) fn is_left_out(&self) -> bool {
        matches!(self.form, Form::LeftOut)
    }

    fn infinities(&self) -> [Option<Infinity>; 2] {
        if let Form::Infinite(infinities) = self.form { infinities } else { [None; 2] }
    }

    /// Whether each side is certainly a number or an infinity.
    pub(super) fn has_values(&self) -> bool {
        let has_value = |side: &T, infinity: Option<Infinity>| {
            infinity.is_some() || side.magnitude().is_nonnegative()
        };
        let [left, right] = self.infinities();
        has_value(&self.lhs, left) && has_value(&self.rhs, right)
    }

    /// Both sides as doubles.
    pub(crate) fn approx(&self) -> [f64; 2] {
        let [left, right] = self.infinities();
        [
            left.map_or_else(|| self.lhs.approx(), Infinity::approx),
            right.map_or_else(|| self.rhs.approx(), Infinity::approx),
        ]
    }

    /// Both sides as a report holds them.
    pub(super) fn quantities(&self) -> [Quantity; 2] {
        let [left, right] = self.infinities();
        [
            left.map_or_else(|| self.lhs.quantity(), Quantity::infinite),
            right.map_or_else(|| self.rhs.quantity(), Quantity::infinite),
        ]
    }

    /// Its form after a product with this factor, which keeps an infinity only if it is positive.
    fn form_times(&self, factor: &T) -> Form {
        match self.form {
            Form::Infinite(_) if !factor.is_positive() => Form::Finite,
            _ => self.form.clone(),
        }
    }

    /// The form of the sum of two comparisons, side by side.
    fn form_plus(&self, other: &Self) -> Form {
        match (&self.form, &other.form) {
            (Form::Missing(term), _) | (_, Form::Missing(term)) => Form::Missing(term.clone()),
            (Form::LeftOut, form) | (form, Form::LeftOut) => form.clone(),
            (Form::Finite, Form::Finite) => Form::Finite,
            _ if !self.has_values() || !other.has_values() => Form::Finite,
            _ => {
                let pairs = [0, 1].map(|side| (self.infinities()[side], other.infinities()[side]));
                if pairs.iter().any(|pair| matches!(pair, (Some(a), Some(b)) if a != b)) {
                    return Form::Missing("a mean of inf and -inf".into());
                }
                Form::Infinite(pairs.map(|(own, other)| own.or(other)))
            }
        }
    }

    /// Supplies `rhs − lhs` in a form in which the common part has cancelled.
    ///
    /// It must be an algebraic identity. It settles equalities and margins like e⁻⁴⁰⁰⁰⁰⁰. It never
    /// overrules the two sides: it is dropped if one of them has no value, or if it disagrees with
    /// their difference, which the ladder computes again at a much higher precision.
    pub fn with_slack(self, slack: T) -> Self {
        Self { slack: Some(slack), ..self }
    }

    /// Marks the bound as vacuous unless it is certainly below this trivial one.
    pub fn vacuous_from(self, trivial: T) -> Self {
        Self { trivial: Some(trivial), ..self }
    }

    /// Marks the comparison as vacuous where the bound that it speaks of is none of its two sides.
    pub(crate) fn vacuous_if(self, is_vacuous: bool) -> Self {
        Self { trivial: is_vacuous.then(|| self.rhs.clone()), ..self }
    }

    /// Marks a step of the proof: `verify` checks it, `run` does not, and it has no ratio.
    pub fn step(self) -> Self {
        Self { is_step: true, ..self }
    }

    /// Measures closeness by `part / whole`, where `lhs / rhs` would say nothing.
    ///
    /// They must be the two sides plus one common term.
    pub fn ratio_of(self, part: &T, whole: &T) -> Self {
        Self { shifted: Some((part.clone(), whole.clone())), ..self }
    }

    /// Takes this off both sides before their ratio, which a large common term would bring near 1.
    pub fn measured_from(self, baseline: &T) -> Self {
        let part = self.lhs.clone() - baseline;
        let whole = self.rhs.clone() - baseline;
        Self { shifted: Some((part, whole)), ..self }
    }

    /// The same with its ratio divided by `factor`. The slack no longer belongs to it.
    pub(super) fn scaled(self, factor: &T) -> Self {
        let form = self.form_times(factor);
        let rhs = match &self.shifted {
            Some((_, whole)) => (factor.clone() - T::one()) * whole + &self.rhs,
            None => self.rhs * factor,
        };
        let shifted = self.shifted.map(|(part, whole)| (part, whole * factor));
        Self { rhs, shifted, slack: None, form, ..self }
    }

    /// Its part in a mean, if it is made with this probability.
    pub(super) fn weighted(self, probability: &T) -> Self {
        let form = self.form_times(probability);
        let part = |value: T| value * probability;
        let lhs = part(self.lhs);
        let rhs = part(self.rhs);
        let trivial = self.trivial.map(part);
        Self { lhs, rhs, trivial, slack: None, shifted: None, form, ..self }
    }

    /// The sum of two parts of a mean.
    pub(super) fn plus(self, other: Self) -> Self {
        let form = self.form_plus(&other);
        let trivial = self.trivial.zip(other.trivial).map(|(own, other)| own + other);
        Self { lhs: self.lhs + other.lhs, rhs: self.rhs + other.rhs, trivial, form, ..self }
    }

    pub(super) fn is_equation(&self) -> bool {
        self.relation == Relation::Equal
    }

    pub(super) fn is_vacuous(&self) -> bool {
        if let Form::Infinite(infinities) = self.form {
            let is_trivial =
                matches!(infinities, [Some(Infinity::Minus), _] | [_, Some(Infinity::Plus)]);
            return is_trivial && !self.is_equation();
        }
        self.trivial.as_ref().is_some_and(|trivial| !(trivial.clone() - &self.rhs).is_positive())
    }

    /// How close it is to failing: 1 at equality and above 1 beyond. It only steers and informs.
    pub(crate) fn closeness(&self) -> Option<f64> {
        match (self.relation, &self.shifted) {
            _ if matches!(self.form, Form::Infinite(_)) => {
                let is_false = self.ruling().is_true == Some(false);
                Some(if is_false { HUGE } else { 0.0 })
            }
            (Relation::Equal, _) => Some(1.0),
            (_, Some((part, whole))) => closeness(part.approx(), whole.approx()),
            _ => closeness(self.lhs.approx(), self.rhs.approx()),
        }
    }

    pub(super) fn ruling(&self) -> Ruling {
        if let Form::Infinite(infinities) = self.form {
            // Beside an infinity, every finite number stands where 0 does.
            let [lhs, rhs] = infinities.map(|side| side.map_or(0, |it| it.sign() as i64));
            return if self.has_values() { self.rule_on(&T::int(rhs - lhs)) } else { Ruling::OPEN };
        }
        let difference = self.rhs.clone() - &self.lhs;
        let direct = self.rule_on(&difference);
        if direct.sign.is_some() {
            return direct;
        }
        // An enclosure that may be undefined has no sign at all, even for its magnitude.
        let is_usable = |_: &&T| difference.magnitude().is_nonnegative() && !self.has_false_slack();
        match self.slack.as_ref().filter(is_usable).map(|slack| self.rule_on(slack)) {
            Some(ruling) if ruling.is_true.is_some() && direct.is_true.is_none() => {
                Ruling { rests_on_slack: true, ..ruling }
            }
            // The sides settle the verdict, and the slack may add that it is an equality.
            Some(ruling) if ruling.is_true == direct.is_true => ruling,
            _ => direct,
        }
    }

    /// Whether the two sides certainly agree to so many bits.
    pub(super) fn agrees_to(&self, bits: usize) -> bool {
        agree(&self.lhs, &self.rhs, bits)
    }

    /// Whether it would be true if its two sides were equal.
    pub(super) fn admits_equality(&self) -> bool {
        self.relation != Relation::Below
    }

    /// Whether the slack is certainly not `rhs − lhs`.
    pub(super) fn has_false_slack(&self) -> bool {
        let error = |slack: &T| (self.rhs.clone() - &self.lhs - slack).sign();
        self.slack.as_ref().and_then(error).is_some_and(Ordering::is_ne)
    }

    fn rule_on(&self, slack: &T) -> Ruling {
        let sign = slack.sign();
        let is_true = match self.relation {
            Relation::AtMost if slack.is_nonnegative() => Some(true),
            Relation::AtMost => sign.map(Ordering::is_ge),
            Relation::Below if (-slack.clone()).is_nonnegative() => Some(false),
            Relation::Below => sign.map(Ordering::is_gt),
            Relation::Equal => sign.map(Ordering::is_eq),
        };
        Ruling { is_true, sign, is_exact: slack.is_exact(), rests_on_slack: false }
    }
}

impl Comparison<Rational> {
    /// The same comparison in another number type, with the exact slack that settles a tie.
    pub(crate) fn rounded<T: Field>(self) -> Comparison<T> {
        let round = |value: Rational| T::of(&value.into());
        let Self { label, lhs, rhs, relation, trivial, shifted, is_step, .. } = self;
        let slack = Some(round(&rhs - &lhs));
        let trivial = trivial.map(round);
        Comparison {
            label,
            lhs: round(lhs),
            rhs: round(rhs),
            relation,
            slack,
            trivial,
            shifted: shifted.map(|(part, whole)| (round(part), round(whole))),
            is_step,
            form: Form::Finite,
        }
    }
}

fn closeness(lhs: f64, rhs: f64) -> Option<f64> {
    // A side that overflows a double still has a ratio.
    let [lhs, rhs] = [lhs, rhs].map(|side| side.clamp(-HUGE, HUGE));
    let ratio = if rhs > 0.0 { lhs / rhs } else { 1.0 + (lhs - rhs) / lhs.abs().max(-rhs) };
    ratio.is_finite().then_some(ratio)
}

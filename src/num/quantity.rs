//! Certified output values.

use std::fmt;

use dashu_base::Abs;
use dashu_int::UBig;
use dashu_ratio::RBig;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::decimal::{Digits, decimal_order, decimal_text, exact_decimal, exact_text, spelled};
use super::number::Spelling;
use super::{Infinity, Number};
use crate::limits::NUMBER_LENGTH;

/// Significant digits of a stored bound: enough to tell any two doubles apart.
const STORED_DIGITS: usize = 18;
/// Significant digits shown to a reader, unless the format asks for another number.
const SHOWN_DIGITS: usize = 12;
/// Characters in a stored exact value, such as the value of a large game.
const STORED_LENGTH: usize = 1 << 20;

/// Rational bounds on a real number, equal when it is known exactly.
///
/// In JSON it is `{"lo", "hi"}`: decimal or `p/q` strings, rounded outward, or `-inf` and `inf`.
/// An infinite side of a claim has the same infinity for both.
/// `Display` gives the digits that the bounds support; `{:.6}` asks for at most six.
#[derive(Clone, PartialEq, Eq)]
pub struct Quantity {
    lo: Option<Number>,
    hi: Option<Number>,
    digits: usize,
    infinity: Option<Infinity>,
}

impl Quantity {
    /// Bounds in increasing order; `None` leaves a side open.
    pub(crate) fn between(lo: Option<Number>, hi: Option<Number>) -> Self {
        Self { lo, hi, digits: STORED_DIGITS, infinity: None }
    }

    pub(crate) fn infinite(infinity: Infinity) -> Self {
        Self { infinity: Some(infinity), ..Self::between(None, None) }
    }

    pub(super) fn between_doubles(lo: f64, hi: f64) -> Self {
        Self::between(Number::from_f64(lo), Number::from_f64(hi))
    }

    /// The lower bound, if there is one.
    pub fn lo(&self) -> Option<&Number> {
        self.lo.as_ref()
    }

    /// The upper bound, if there is one.
    pub fn hi(&self) -> Option<&Number> {
        self.hi.as_ref()
    }

    /// The value, if the bounds meet.
    pub fn exact(&self) -> Option<&Number> {
        self.lo().filter(|lo| Some(*lo) == self.hi())
    }

    /// Whether `value` lies within the bounds.
    pub fn contains(&self, value: &Number) -> bool {
        self.infinity.is_none()
            && self.lo().is_none_or(|lo| lo <= value)
            && self.hi().is_none_or(|hi| value <= hi)
    }

    /// Whether the two could be one number.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.gap_above(other).is_none() && other.gap_above(self).is_none()
    }

    /// The midpoint as a double, or NaN if a side is open.
    pub fn approx(&self) -> f64 {
        let without_ends = self.infinity.map_or(f64::NAN, Infinity::approx);
        self.ends().map_or(without_ends, |(lo, hi)| ((lo + hi) / RBig::from(2)).to_f64().value())
    }

    /// The distance between the bounds, as a double.
    pub fn width(&self) -> f64 {
        self.ends().map_or(f64::INFINITY, |(lo, hi)| (hi - lo).to_f64().value())
    }

    /// Both bounds as they are stored: exact if they meet, else decimals rounded outward.
    pub fn to_strings(&self) -> (String, String) {
        if let Some(infinity) = self.infinity {
            return (infinity.to_string(), infinity.to_string());
        }
        if let Some(value) = self.exact() {
            let text = exact_text(&value.to_dashu());
            return (text.clone(), text);
        }
        self.rounded_outward()
    }

    /// A value near the middle and both bounds, all as decimals: a spreadsheet reads `1/2` as a
    /// date. The value lies within the bounds, and they are rounded as the stored ones are.
    pub(crate) fn to_decimals(&self) -> [String; 3] {
        if let Some(text) = self.exact().and_then(|value| exact_decimal(&value.to_dashu())) {
            return [text.clone(), text.clone(), text];
        }
        let (lo, hi) = self.rounded_outward();
        let middle = match (self.lo().map(|lo| &lo.0), self.hi().map(|hi| &hi.0)) {
            // A double's shortest decimal lies between its neighbours.
            (Some(Spelling::Double(lo)), Some(Spelling::Double(hi))) if lo.next_up() < *hi => {
                format!("{:?}", lo.midpoint(*hi).clamp(lo.next_up(), hi.next_down()))
            }
            _ => self.ends().map_or("NaN".to_owned(), |(lo, hi)| {
                decimal_text(&((lo + hi) / RBig::from(2)), self.digits, RBig::round)
            }),
        };
        [middle, lo, hi]
    }

    fn rounded_outward(&self) -> (String, String) {
        let text = |bound: &Number, is_upper: bool| {
            if let (Spelling::Double(value), STORED_DIGITS) = (&bound.0, self.digits)
                && let Some(Digits { digits, places, rest, .. }) = Digits::of(*value)
            {
                let magnitude = digits as i64 + i64::from(rest > 0 && is_upper == (*value > 0.0));
                let integer = if *value > 0.0 { magnitude } else { -magnitude };
                return spelled(&integer.to_string(), -(places as isize));
            }
            let round = if is_upper { RBig::ceil } else { RBig::floor };
            decimal_text(&bound.to_dashu(), self.digits, round)
        };
        let lo = self.lo().map_or_else(|| "-inf".to_owned(), |lo| text(lo, false));
        (lo, self.hi().map_or_else(|| "inf".to_owned(), |hi| text(hi, true)))
    }

    /// Keeps enough digits in both for a reader to see that they differ, however little.
    pub(crate) fn tell_apart(&mut self, other: &mut Self) {
        let Some(gap) = self.gap_above(other).or_else(|| other.gap_above(self)) else { return };
        for side in [self, other] {
            let size = side.ends().map_or(0, |(lo, hi)| decimal_order(&lo.abs().max(hi.abs())));
            let needed = usize::try_from(size - decimal_order(&gap) + 3).unwrap_or(0);
            if needed > SHOWN_DIGITS {
                side.digits = needed.max(STORED_DIGITS + 1);
            }
        }
    }

    fn gap_above(&self, other: &Self) -> Option<RBig> {
        let lo = self.lo()?;
        let hi = other.hi()?;
        (lo > hi).then(|| lo.to_dashu() - hi.to_dashu())
    }

    fn ends(&self) -> Option<(RBig, RBig)> {
        Some((self.lo()?.to_dashu(), self.hi()?.to_dashu()))
    }
}

impl From<Number> for Quantity {
    fn from(value: Number) -> Self {
        Self::between(Some(value.clone()), Some(value))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usual = if self.digits > STORED_DIGITS { self.digits } else { SHOWN_DIGITS };
        let wanted = out.precision().unwrap_or(usual);
        let Some((lo, hi)) = self.ends() else { return write!(out, "{self:?}") };
        if lo == hi {
            let text = exact_text(&lo);
            if text.len() <= wanted + 2 {
                return out.write_str(&text);
            }
        }
        // As many digits as both bounds round to alike; a wide enclosure shows its two ends.
        let agreed = (wanted.min(4)..=wanted).rev().find_map(|digits| {
            let text = decimal_text(&lo, digits, RBig::round);
            (text == decimal_text(&hi, digits, RBig::round)).then_some(text)
        });
        match agreed {
            Some(text) => out.write_str(&text),
            None => {
                let (lo, hi) = Self { digits: wanted.min(4), ..self.clone() }.to_strings();
                write!(out, "[{lo}, {hi}]")
            }
        }
    }
}

impl fmt::Debug for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_strings() {
            (lo, hi) if lo == hi => out.write_str(&lo),
            (lo, hi) => write!(out, "[{lo}, {hi}]"),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    lo: String,
    hi: String,
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (lo, hi) = self.to_strings();
        Stored { lo, hi }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { lo, hi } = Stored::deserialize(deserializer)?;
        match (lo.as_str(), hi.as_str()) {
            ("inf", "inf") => return Ok(Self::infinite(Infinity::Plus)),
            ("-inf", "-inf") => return Ok(Self::infinite(Infinity::Minus)),
            _ => {}
        }
        let bound = |text: &str, open: &str| match text {
            _ if text == open => Ok(None),
            _ => long_fraction(text).map_or_else(|| text.parse(), Ok).map(Some).map_err(|cause| {
                D::Error::custom(format_args!("the bound {:?} {cause}", format!("{text:.60}")))
            }),
        };
        let significant = |text: &str| {
            let mantissa = text.split('e').next().unwrap_or(text);
            mantissa.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count()
        };
        let written = if lo == hi { 0 } else { significant(&lo).max(significant(&hi)) };
        let digits = written.max(STORED_DIGITS);
        match (bound(&lo, "-inf")?, bound(&hi, "inf")?) {
            (Some(lo), Some(hi)) if lo > hi => Err(D::Error::custom("lo is above hi")),
            (lo, hi) => Ok(Self { lo, hi, digits, infinity: None }),
        }
    }
}

/// An exact result may be longer than any number that a user may type.
fn long_fraction(text: &str) -> Option<Number> {
    if !(NUMBER_LENGTH..=STORED_LENGTH).contains(&text.len()) {
        return None;
    }
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    let denominator = denominator.parse().ok().filter(|q: &UBig| !q.is_zero())?;
    Some(Number::from_dashu(RBig::from_parts(numerator.parse().ok()?, denominator)))
}

use std::fmt;
use std::sync::Arc;

use num_integer::Integer;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::num::{Field, Interval, Number};
use crate::setting::Value;

/// The relative distance within which [`Vector::doubles`] lie of the exact values.
pub(crate) const NEAR: f64 = 16.0 * f64::EPSILON;

/// An exact vector that stores only its values other than zero. Clones share them.
///
/// ```
/// use regretcheck::{num::Number, setting::linear::Vector};
/// let x = Vector::dense([0, 0, 7].map(Number::from));
/// assert_eq!(Some(x), Vector::sparse([(2, Number::from(7))]));
/// ```
#[derive(Clone, Default)]
pub struct Vector(Arc<Parts>);

#[derive(Default)]
struct Parts {
    indices: Box<[u32]>,
    values: Box<[Number]>,
    doubles: Box<[f64]>,
    has_extremes: bool,
    grid: Option<u64>,
}

impl Vector {
    /// The vector with these coordinates.
    pub fn dense(values: impl IntoIterator<Item = Number>) -> Self {
        Self::rising(values.into_iter().enumerate())
    }

    /// The vector with these values at these indices, from 0 and in any order.
    /// It is `None` if an index repeats or is 2³² or more.
    pub fn sparse(entries: impl IntoIterator<Item = (usize, Number)>) -> Option<Self> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|entry| entry.0);
        let is_proper = entries.windows(2).all(|pair| pair[0].0 < pair[1].0)
            && entries.last().is_none_or(|last| u32::try_from(last.0).is_ok());
        is_proper.then(|| Self::rising(entries))
    }

    /// From entries whose indices rise and fit in 32 bits.
    pub(crate) fn rising(entries: impl IntoIterator<Item = (usize, Number)>) -> Self {
        Self::from_entries(&mut entries.into_iter())
    }

    fn from_entries(entries: &mut dyn Iterator<Item = (usize, Number)>) -> Self {
        let room = entries.size_hint().0;
        let mut indices = Vec::with_capacity(room);
        let mut values = Vec::with_capacity(room);
        let mut doubles = Vec::with_capacity(room);
        let mut has_extremes = false;
        let mut grid = Some(1);
        for (index, value) in entries.filter(|entry| !entry.1.is_zero()) {
            let enclosure = Interval::of(&value);
            let double = enclosure.lo();
            let width = enclosure.hi() - enclosure.lo();
            has_extremes |= !(double.is_normal() && width <= double.abs() * (NEAR / 2.0));
            grid = common_grid(grid, value.common_denominator());
            indices.push(index as u32);
            values.push(value);
            doubles.push(double);
        }
        let indices = indices.into();
        let values = values.into();
        let doubles = doubles.into();
        Self(Arc::new(Parts { indices, values, doubles, has_extremes, grid }))
    }

    /// The values other than zero, by rising index.
    #[inline]
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (usize, &Number)> + Clone {
        self.0.indices.iter().map(|&index| index as usize).zip(&self.0.values)
    }

    /// One coordinate.
    pub fn get(&self, index: usize) -> Number {
        let found = self.0.indices.binary_search_by(|&other| (other as usize).cmp(&index));
        found.map_or(Number::ZERO, |at| self.0.values[at].clone())
    }

    /// The first `size` coordinates.
    pub fn to_dense(&self, size: usize) -> Vec<Number> {
        let mut dense = vec![Number::ZERO; size];
        for (index, value) in self.entries().take_while(|entry| entry.0 < size) {
            dense[index] = value.clone();
        }
        dense
    }

    /// The vector of `size` features with a constant 1 appended, and then doubled to (x, −x).
    pub(crate) fn extended(&self, size: usize, intercept: bool, signed: bool) -> Self {
        if !intercept && !signed {
            return self.clone();
        }
        let half = size + usize::from(intercept);
        let constant = intercept.then_some((size, Number::ONE));
        let plain = self.entries().map(|(index, value)| (index, value.clone())).chain(constant);
        let mirror = signed.then(|| plain.clone()).into_iter().flatten();
        Self::rising(plain.chain(mirror.map(|(index, value)| (index + half, -&value))))
    }

    /// The same vector in a number type.
    pub fn to_field<T: Field>(&self) -> Sparse<T> {
        Sparse(self.entries().map(|(index, value)| (index, T::of(value))).collect())
    }

    pub(crate) fn values(&self) -> &[Number] {
        &self.0.values
    }

    pub(crate) fn is_nonnegative(&self) -> bool {
        self.values().iter().all(|value| *value > Number::ZERO)
    }

    /// The smallest dimension that holds it.
    pub(crate) fn span(&self) -> usize {
        self.0.indices.last().map_or(0, |&last| last as usize + 1)
    }

    /// The entries as doubles: within [`NEAR`], unless the vector has extremes.
    #[inline]
    pub(crate) fn doubles(&self) -> impl ExactSizeIterator<Item = (usize, f64)> {
        self.0.indices.iter().zip(&self.0.doubles).map(|(&index, &value)| (index as usize, value))
    }

    /// Whether a value is too large or too small for a double.
    pub(crate) fn has_extremes(&self) -> bool {
        self.0.has_extremes
    }

    /// A whole number whose product with every coordinate is whole, if a small one is known.
    pub(crate) fn grid(&self) -> Option<u64> {
        self.0.grid
    }
}

/// The least common multiple, if both are known and it fits.
#[inline]
pub(crate) fn common_grid(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    let a = a?;
    let b = b?;
    if a == b || a.is_multiple_of(b) { Some(a) } else { (a / a.gcd(&b)).checked_mul(b) }
}

impl PartialEq for Vector {
    fn eq(&self, other: &Self) -> bool {
        self.entries().eq(other.entries())
    }
}

/// An object with the values other than zero, by index from 0.
impl Serialize for Vector {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries())
    }
}

/// Such an object, or a list of every coordinate.
impl<'de> Deserialize<'de> for Vector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::List(values) => Ok(Self::dense(values)),
            Value::Sparse(vector) => Ok(vector),
            _ => Err(serde::de::Error::custom("expected numbers in a list, or by index")),
        }
    }
}

impl fmt::Debug for Vector {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_map().entries(self.entries()).finish()
    }
}

/// A [`Vector`] in a number type, as a kernel sees it.
#[derive(Clone, Debug)]
pub struct Sparse<T>(Vec<(usize, T)>);

impl<T: Field> Sparse<T> {
    /// The values other than zero, by rising index.
    pub fn entries(&self) -> &[(usize, T)] {
        &self.0
    }

    /// x·z
    pub fn dot(&self, other: &Self) -> T {
        T::total(self.pairs(other).filter_map(|(a, b)| Some(a?.clone() * b?)))
    }

    /// ‖x − z‖²
    pub(crate) fn squared_distance(&self, other: &Self) -> T {
        T::total(self.pairs(other).filter_map(|pair| match pair {
            (Some(a), Some(b)) => Some((a.clone() - b).square()),
            (a, b) => a.or(b).map(T::square),
        }))
    }

    /// The two values at each index where either vector has one.
    fn pairs<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (Option<&'a T>, Option<&'a T>)> {
        let mut left = self.0.iter().peekable();
        let mut right = other.0.iter().peekable();
        std::iter::from_fn(move || {
            let index = left.peek().into_iter().chain(right.peek()).map(|entry| entry.0).min()?;
            let a = left.next_if(|a| a.0 == index);
            let b = right.next_if(|b| b.0 == index);
            Some((a.map(|a| &a.1), b.map(|b| &b.1)))
        })
    }
}

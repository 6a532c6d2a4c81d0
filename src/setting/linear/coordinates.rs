use std::collections::HashMap;

use super::Vector;
use crate::num::Field;

/// Dimensions up to this are stored in full.
const DENSE: usize = 1 << 14;

/// A vector that is read and changed by index. In a high dimension only what was set takes memory.
#[derive(Clone, Debug)]
pub(crate) struct Coordinates<T> {
    low: Vec<T>,
    high: HashMap<usize, T>,
    zero: T,
}

impl<T: Field> Coordinates<T> {
    pub(crate) fn new() -> Self {
        Self { low: Vec::new(), high: HashMap::new(), zero: T::zero() }
    }

    pub(crate) fn of(vector: &Vector) -> Self {
        let mut coordinates = Self::new();
        for (index, value) in vector.entries() {
            coordinates.add(index, T::of(value));
        }
        coordinates
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &T {
        match self.low.get(index) {
            Some(value) => value,
            None => self.get_high(index),
        }
    }

    #[inline(never)]
    fn get_high(&self, index: usize) -> &T {
        self.high.get(&index).unwrap_or(&self.zero)
    }

    #[inline]
    pub(crate) fn add(&mut self, index: usize, step: T) {
        let slot = match self.low.get_mut(index) {
            Some(slot) => slot,
            None => self.make_room(index),
        };
        *slot = step + &*slot;
    }

    #[inline(never)]
    fn make_room(&mut self, index: usize) -> &mut T {
        if index >= DENSE {
            return self.high.entry(index).or_insert_with(T::zero);
        }
        self.low.resize(index + 1, self.zero.clone());
        &mut self.low[index]
    }

    pub(crate) fn dot(&self, x: &Vector) -> T {
        T::total(x.entries().map(|(index, value)| T::of(value) * self.get(index)))
    }

    /// The coordinates that may differ from zero, by rising index.
    pub(crate) fn entries(&self) -> Vec<(usize, T)> {
        let high = self.high.iter().map(|(index, value)| (*index, value));
        let all = self.low.iter().enumerate().chain(high).filter(|entry| !entry.1.is_zero());
        let mut entries: Vec<_> = all.map(|(index, value)| (index, value.clone())).collect();
        entries.sort_by_key(|entry| entry.0);
        entries
    }
}

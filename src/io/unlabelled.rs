//! The rows of a labelled file, before their labels have signs.

use super::classes::Classes;
use super::columns::ColumnsUsed;
use crate::limits::input::NON_ZEROS;
use crate::setting::linear::Vector;

#[derive(Default)]
pub(super) struct Unlabelled {
    pub(super) size: usize,
    pub(super) first_index: usize,
    pub(super) labels: Classes,
    pub(super) predictions: Classes,
    pub(super) instances: Vec<Vector>,
    pub(super) columns: Option<ColumnsUsed>,
    pub(super) notes: Vec<String>,
    values: usize,
}

impl Unlabelled {
    pub(super) fn new(size: usize, first_index: usize) -> Self {
        Self { size, first_index, ..Self::default() }
    }

    pub(super) fn push(&mut self, x: Vector) -> Result<(), String> {
        self.values += x.values().len() + 1;
        self.instances.push(x);
        let is_within = self.values <= NON_ZEROS;
        is_within.then_some(()).ok_or_else(|| format!("is past the limit of {NON_ZEROS} values"))
    }
}

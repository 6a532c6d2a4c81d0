//! The comparators behind the mistake bounds of a run.

use std::collections::BTreeMap;

use serde::Serialize;

use super::text::Table;
use crate::claim::game::CONJECTURE;
use crate::engine::run::Judged;
use crate::io::Dataset;
use crate::learner::Fault;
use crate::learner::linear::{Measures, MistakeDriven, Norms};
use crate::num::{Interval, Number, Precise, Quantity, Real};
use crate::setting::{Setup, Value};

/// A comparator with more weights than this is left out of the JSON.
const LISTED_WEIGHTS: usize = 100_000;

#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Comparators {
    #[serde(skip)]
    kind: MistakeDriven,
    rows: Vec<Compared>,
}

/// The comparator behind one check.
#[derive(Clone, Serialize)]
struct Compared {
    id: String,
    #[serde(rename = "D")]
    hinge: Quantity,
    #[serde(rename = "X")]
    radius: Quantity,
    #[serde(rename = "U")]
    length: Quantity,
    /// The smallest y·u·x.
    margin: Quantity,
    /// Those other than zero, by the file's own index.
    #[serde(skip_serializing_if = "Option::is_none")]
    weights: Option<BTreeMap<usize, Number>>,
}

impl Comparators {
    /// One for each bound of the catalogue that applies to this run of a classifier.
    pub(crate) fn new(
        kind: MistakeDriven,
        setup: &Setup,
        data: &Dataset,
        checks: &[Judged],
    ) -> Result<Self, Fault> {
        let is_exact = data.is_small() && kind != MistakeDriven::Kernel;
        let measured = if is_exact { Compared::new::<Precise> } else { Compared::new::<Interval> };
        let mut rows: Vec<(&Value, Compared)> = Vec::new();
        for Judged { check, chosen, .. } in checks {
            let applies = check.sides.is_some() && check.id != CONJECTURE;
            let Some(u) = chosen.get("u").filter(|_| applies) else { continue };
            let row = match rows.iter().find(|(known, _)| *known == u) {
                Some((_, row)) => row.clone(),
                None => measured(kind, setup, data, u)?,
            };
            rows.push((u, Compared { id: check.id.clone(), ..row }));
        }
        Ok(Self { kind, rows: rows.into_iter().map(|(_, row)| row).collect() })
    }

    pub(super) fn has(&self, id: &str) -> bool {
        self.rows.iter().any(|row| row.id == id)
    }

    pub(super) fn table(&self) -> Option<Table> {
        let [x, u] = match self.kind {
            MistakeDriven::Perceptron => ["X = max ‖x‖₂", "‖u‖₂"],
            MistakeDriven::PNorm => ["X = max ‖x‖ₚ", "‖u‖_q"],
            MistakeDriven::Winnow => ["X = max ‖x‖∞", "U = ‖u‖₁"],
            MistakeDriven::Kernel => ["√κ", "‖f‖"],
        };
        let mut table = Table::with_header(&["comparator of", "hinge loss D", x, u, "margin γ"]);
        for Compared { id, hinge, radius, length, margin, .. } in &self.rows {
            let gamma = Some(margin.approx() / length.approx()).filter(|gamma| *gamma > 0.0);
            let gamma = gamma.map_or("none".to_owned(), |gamma| format!("{gamma:.5e}"));
            table.row(&[id, hinge, radius, length, &gamma]);
        }
        (!self.rows.is_empty()).then_some(table)
    }
}

impl Compared {
    fn new<T: Real>(
        kind: MistakeDriven,
        setup: &Setup,
        data: &Dataset,
        u: &Value,
    ) -> Result<Self, Fault> {
        let measures = Measures::<T>::of(Norms::of(Some(kind), setup)?, setup, u, &data.examples)?;
        let weights = u.vector(setup.dimension()).map(|u| setup.undoubled(&u));
        let by_index = |(at, weight): (usize, &Number)| (at + data.first_index, weight.clone());
        let weights = weights.filter(|u| u.values().len() <= LISTED_WEIGHTS);
        Ok(Self {
            id: String::new(),
            hinge: measures.hinge.quantity(),
            radius: measures.radius().quantity(),
            length: measures.length.quantity(),
            margin: measures.margin.unwrap_or_else(T::one).quantity(),
            weights: weights.map(|u| u.entries().map(by_index).collect()),
        })
    }
}

//! The linear programme: which multiples of some facts add up to 0 > 0?

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use dashu_ratio::RBig;
use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::monomials::{Code, Map};
use crate::proof::induction::kernel::polynomial::Is;

/// A multiplier below this is taken for 0. The exact solution then decides.
const UNUSED: f64 = 1e-10;

/// A fact times a monomial, or times minus a monomial.
pub(super) struct Column {
    /// The fact among those of the search.
    pub(super) row: usize,
    pub(super) terms: Rc<[(Code, RBig)]>,
    pub(super) monomial: Code,
    pub(super) is_negated: bool,
    pub(super) is: Is,
}

impl Column {
    /// Each monomial, and whether its coefficient is negative.
    pub(super) fn signs(&self) -> impl Iterator<Item = (Code, bool)> {
        let sign = |(code, scale): &(Code, RBig)| {
            (
                code.wrapping_add(self.monomial),
                (scale.sign() == dashu_base::Sign::Negative) != self.is_negated,
            )
        };
        self.terms.iter().map(sign)
    }

    fn coefficients(&self) -> impl Iterator<Item = (Code, RBig)> {
        self.terms.iter().map(|(code, scale)| {
            (code.wrapping_add(self.monomial), if self.is_negated { -scale } else { scale.clone() })
        })
    }
}

/// The columns without those that have a monomial which no other can cancel. There are none if no
/// strict one is left.
pub(super) fn useful(columns: &[Column]) -> Vec<&Column> {
    let mut kept = Vec::from_iter(columns);
    loop {
        // How many columns have a monomial, and whether one can make it positive, or negative.
        let mut supply: Map<Code, (usize, [bool; 2])> = Map::default();
        for column in &kept {
            for (code, is_negative) in column.signs() {
                let (count, signs) = supply.entry(code).or_default();
                *count += 1;
                signs[usize::from(is_negative)] = true;
                signs[usize::from(!is_negative)] |= column.is == Is::Zero;
            }
        }
        let before = kept.len();
        kept.retain(|column| {
            column
                .signs()
                .all(|(code, _)| supply.get(&code).is_some_and(|it| it.0 > 1 && it.1 == [true; 2]))
        });
        if !kept.iter().any(|column| column.is == Is::Positive) {
            return Vec::new();
        } else if 50 * kept.len() >= 49 * before {
            return kept;
        }
    }
}

/// Exact multipliers under which every monomial cancels, and those of the strict columns add up to 1.
pub(super) fn solve<'a>(columns: &[&'a Column], time: Duration) -> Option<Vec<(&'a Column, RBig)>> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    problem.set_time_limit(time);
    let mut variables = Vec::new();
    let mut strict = Vec::new();
    let mut places: Map<Code, usize> = Map::default();
    let mut rows: Vec<Vec<_>> = Vec::new();
    for column in columns {
        let variable = if column.is == Is::Zero {
            problem.add_var(0.0, (f64::NEG_INFINITY, f64::INFINITY))
        } else {
            problem.add_var(1.0, (0.0, f64::INFINITY))
        };
        variables.push(variable);
        strict.extend((column.is == Is::Positive).then_some((variable, 1.0)));
        for (code, coefficient) in column.coefficients() {
            let place = *places.entry(code).or_insert(rows.len());
            rows.resize_with(rows.len().max(place + 1), Vec::new);
            if rows[place].last().is_none_or(|(last, _)| *last != variable) {
                rows[place].push((variable, coefficient.to_f64_fast()));
            }
        }
    }
    problem.add_constraint(&strict[..], ComparisonOp::Eq, 1.0);
    for row in &rows {
        problem.add_constraint(&row[..], ComparisonOp::Eq, 0.0);
    }
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let values =
        columns.iter().zip(variables).map(|(column, it)| (*column, solution.var_value(it)));
    exactly(&Vec::from_iter(values.filter(|(_, value)| value.abs() > UNUSED)))
}

/// Solves again in fractions, on the columns that doubles have used.
fn exactly<'a>(support: &[(&'a Column, f64)]) -> Option<Vec<(&'a Column, RBig)>> {
    // An equation says that its terms add up to 0. The unknown after the last column is 1.
    let one = support.len();
    let mut strict = BTreeMap::from([(one, RBig::NEG_ONE)]);
    let mut equations: BTreeMap<Code, BTreeMap<usize, RBig>> = BTreeMap::new();
    for (unknown, (column, _)) in support.iter().enumerate() {
        strict.extend((column.is == Is::Positive).then_some((unknown, RBig::ONE)));
        for (code, coefficient) in column.coefficients() {
            equations.entry(code).or_default().insert(unknown, coefficient);
        }
    }
    let mut pivots: Vec<(usize, BTreeMap<usize, RBig>)> = Vec::new();
    for mut equation in equations.into_values().chain([strict]) {
        for (pivot, row) in &pivots {
            let Some(factor) = equation.get(pivot).cloned() else { continue };
            for (unknown, coefficient) in row {
                *equation.entry(*unknown).or_default() -= &factor * coefficient;
            }
            equation.retain(|_, coefficient| !coefficient.is_zero());
        }
        match equation.first_key_value().map(|(unknown, it)| (*unknown, it.clone())) {
            None => {}
            Some((unknown, _)) if unknown == one => return None,
            Some((unknown, scale)) => {
                pivots.push((
                    unknown,
                    equation.into_iter().map(|(at, it)| (at, it / &scale)).collect(),
                ));
            }
        }
    }
    let rough = support.iter().map(|(_, value)| RBig::simplest_from_f32(*value as f32));
    let mut values = rough.chain([Some(RBig::ONE)]).collect::<Option<Vec<_>>>()?;
    for (pivot, row) in pivots.iter().rev() {
        let others = row.iter().filter(|(unknown, _)| *unknown != pivot);
        values[*pivot] =
            others.fold(RBig::ZERO, |sum, (unknown, scale)| sum - scale * &values[*unknown]);
    }
    let used =
        support.iter().map(|(column, _)| *column).zip(values).filter(|(_, it)| !it.is_zero());
    used.map(|(column, value)| {
        (column.is == Is::Zero || value > RBig::ZERO).then_some((column, value))
    })
    .collect()
}

//! Advice on data that leaves the range that the bounds assume.

use super::error::listed;
use super::{Forecasts, InputError, quoted};
use crate::num::Number;

/// A column is taken for a stray one if its values are this many times those of the median column.
const FAR: f64 = 100.0;

impl Forecasts {
    /// Names the columns that leave the range from `lo` to `hi`, and says what to do about them.
    pub(crate) fn range_advice(
        &self,
        (lo, hi): (&Number, &Number),
    ) -> Result<Vec<String>, InputError> {
        let names: Vec<_> =
            self.experts().iter().map(String::as_str).chain(self.outcome()).collect();
        // Each column's least and greatest value, with the range itself taken in.
        let mut spans = vec![(lo.clone(), hi.clone()); names.len()];
        let mut rows = self.rows()?;
        while let Some(row) = rows.next_row()? {
            for (at, value) in row.x.iter().chain(&row.y).enumerate() {
                let is_asleep = row.awake.get(at).is_some_and(Number::is_zero);
                match &mut spans[at] {
                    (least, _) if !is_asleep && value < least => *least = value.clone(),
                    (_, most) if !is_asleep && value > most => *most = value.clone(),
                    _ => {}
                }
            }
        }
        let size = |at: usize| spans[at].0.to_f64().abs().max(spans[at].1.to_f64().abs());
        let mut sizes: Vec<_> = (0..names.len()).map(size).collect();
        sizes.sort_by(f64::total_cmp);
        let outside = (0..names.len()).filter(|&at| spans[at].0 < *lo || spans[at].1 > *hi);
        let (far, near): (Vec<_>, Vec<_>) =
            outside.partition(|&at| size(at) > FAR * sizes[(sizes.len() - 1) / 2]);

        let subject = |columns: &[usize]| match columns {
            [only] => format!("column {} leaves", quoted(names[*only])),
            _ => format!("columns {} leave", listed(columns.iter().map(|&at| names[at]))),
        };
        let mut advice = Vec::new();
        if !far.is_empty() {
            advice.push(format!(
                "{} the range {lo}:{hi} by far, unlike the others; \
                 correct the values, or leave a column out with --ignore",
                subject(&far)
            ));
        }
        if !near.is_empty() {
            let least = near.iter().map(|&at| spans[at].0.to_f64()).fold(f64::INFINITY, f64::min);
            let most = near.iter().map(|&at| spans[at].1.to_f64()).fold(least, f64::max);
            advice.push(format!(
                "{} the range that the bounds assume; add --range={} or wider",
                subject(&near),
                round_range(least, most)
            ));
        }
        Ok(advice)
    }
}

/// A range with round ends that holds `lo` and `hi`.
fn round_range(lo: f64, hi: f64) -> String {
    let exponent = (hi - lo).log10().floor();
    let unit = 10f64.powf(exponent);
    // Through text, so that three tenths is written 0.3.
    let round = |units: f64| {
        format!("{units}e{exponent}").parse().map_or(units * unit, |end: f64| end + 0.0)
    };
    format!("{}:{}", round((lo / unit).floor()), round((hi / unit).ceil()))
}

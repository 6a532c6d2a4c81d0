use super::Curve;

/// The experts that get a curve of their own.
const FOLLOWED: usize = 5;

/// The weights of a few experts over the rounds, and of all the others together.
pub(crate) struct Shares {
    /// Each with the expert's index.
    pub(crate) followed: Vec<(usize, Curve)>,
    pub(crate) rest: Curve,
    /// Each expert's weights, summed over the rounds.
    totals: Vec<f64>,
}

impl Shares {
    /// Follows the experts with the largest mean weight in a `pass` over the rounds.
    ///
    /// Keeping every curve would take memory for each expert, so with many it passes twice.
    pub(crate) fn of_heaviest<R, E>(
        size: usize,
        rounds: usize,
        mut pass: impl FnMut(&mut Self) -> Result<R, E>,
    ) -> Result<(R, Self), E> {
        let mut follow = |experts: &[usize]| {
            let rest = Curve::new(1, rounds);
            let followed = experts.iter().map(|&expert| (expert, rest.clone())).collect();
            let mut shares = Self { followed, rest, totals: vec![0.0; size] };
            pass(&mut shares).map(|result| (result, shares))
        };
        let mut experts: Vec<usize> = (0..size).collect();
        if size > FOLLOWED {
            let (_, Self { totals, .. }) = follow(&[])?;
            experts.sort_by(|a, b| totals[*b].total_cmp(&totals[*a]));
            experts.truncate(FOLLOWED);
        }
        follow(&experts)
    }

    /// Adds a round's weights, which need not add up to 1.
    pub(crate) fn push(&mut self, round: usize, weights: &[f64]) {
        let sum: f64 = weights.iter().sum();
        let mut rest = 1.0;
        for (expert, curve) in &mut self.followed {
            let share = weights[*expert] / sum;
            curve.push(round, share);
            rest -= share;
        }
        self.rest.push(round, rest.clamp(0.0, 1.0));
        if sum.is_normal() {
            for (total, weight) in self.totals.iter_mut().zip(weights) {
                *total += weight / sum;
            }
        }
    }

    /// How many experts the rest are.
    pub(crate) fn pooled(&self) -> usize {
        self.totals.len() - self.followed.len()
    }
}

use crate::num::Real;

/// The distribution `(1−γ)·softmax(−η·losses) + γ/N`.
#[derive(Clone, Debug)]
pub(super) struct Weights<T> {
    pub(super) eta: T,
    pub(super) gamma: T,
    /// True or estimated totals. Call [`refresh`](Self::refresh) after a change.
    pub(super) losses: Vec<T>,
    pub(super) distribution: Vec<T>,
}

impl<T: Real> Weights<T> {
    pub(super) fn uniform(size: usize, eta: T, gamma: T) -> Self {
        let distribution = vec![T::one() / T::count(size); size];
        Self { eta, gamma, losses: vec![T::zero(); size], distribution }
    }

    pub(super) fn add(&mut self, losses: &[T]) {
        for (sum, loss) in self.losses.iter_mut().zip(losses) {
            *sum = sum.clone() + loss;
        }
        self.refresh();
    }

    pub(super) fn refresh(&mut self) {
        let losses = &self.losses;
        // Any action may serve as the origin; the leader keeps the exponentials in range.
        let is_ahead = |&a: &usize, &b: &usize| losses[a].approx().total_cmp(&losses[b].approx());
        let Some(leader) = (0..losses.len()).min_by(is_ahead) else { return };
        for (action, (weight, loss)) in self.distribution.iter_mut().zip(losses).enumerate() {
            let exponent = || (losses[leader].clone() - loss) * &self.eta;
            *weight = if action == leader { T::one() } else { exponent().exp() };
        }
        self.mix();
    }

    /// The same through [`Real::relative_exps`], where the oracle watches for overflow.
    pub(super) fn refresh_in_view(&mut self) {
        let gains: Vec<T> = self.losses.iter().map(|loss| -loss.clone()).collect();
        self.distribution = T::relative_exps(&gains, &self.eta);
        self.mix();
    }

    /// Normalises the exponentials, and mixes in the uniform distribution.
    fn mix(&mut self) {
        let scale = (T::one() - &self.gamma) / T::total(self.distribution.iter().cloned());
        let floor = self.gamma.clone() / T::count(self.losses.len());
        for weight in &mut self.distribution {
            *weight = scale.clone() * &*weight + &floor;
        }
    }
}

use super::{Loss, Play};
use crate::num::{Field, Real, Tally};

/// What one round cost everyone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Losses<T> {
    /// The forecaster's loss.
    pub own: T,
    /// Each expert's loss.
    pub experts: Vec<T>,
    /// The experts whose advice is exactly the prediction.
    ///
    /// The regret against them is exactly zero, even where the losses are only enclosed.
    followed: Vec<usize>,
}

impl<T: Field> Losses<T> {
    /// The losses of a play and of the experts' `values`, where `loss` prices one value.
    ///
    /// Under linear loss the values are the actions' losses, and the play costs their average.
    pub fn new(play: &Play<T>, values: &[T], loss: impl Fn(&T) -> T) -> Self {
        Self::priced(play, values, values.iter().map(&loss).collect(), &loss)
    }

    fn priced(play: &Play<T>, values: &[T], experts: Vec<T>, loss: &dyn Fn(&T) -> T) -> Self {
        let own = match (&play.prediction, &play.weights) {
            (Some(prediction), _) => loss(prediction),
            (None, weights) => weights.as_ref().map_or(T::zero(), |w| w.average(&experts)),
        };
        let followed = play.prediction.iter().filter(|own| own.is_exact()).flat_map(|own| {
            (0..values.len()).filter(move |&i| (own.clone() - &values[i]).is_zero())
        });
        Self { own, experts, followed: followed.collect() }
    }

    /// The same for one of the standard losses. Linear loss ignores the outcome.
    pub(crate) fn under(loss: Loss, play: &Play<T>, values: &[T], outcome: &T) -> Self
    where
        T: Real,
    {
        Self::priced(play, values, loss.of_each(values, outcome), &|value| loss.of(value, outcome))
    }

    /// The losses of a bandit that drew this action.
    pub(crate) fn drawn(experts: Vec<T>, action: usize) -> Self {
        Self { own: experts[action].clone(), experts, followed: vec![action] }
    }

    /// The same in place of the losses of an earlier round.
    pub(crate) fn redraw(&mut self, experts: impl Iterator<Item = T>, action: usize) {
        self.experts.clear();
        self.experts.extend(experts);
        self.own = self.experts[action].clone();
        self.followed.clear();
        self.followed.push(action);
    }

    /// Charges an expert of confidence c its own loss with weight c, and the forecaster's for the rest.
    pub(crate) fn with_confidences(mut self, awake: &[T]) -> Self {
        for (expert, (loss, confidence)) in self.experts.iter_mut().zip(awake).enumerate() {
            *loss = confidence.clone() * &*loss + (T::one() - confidence) * &self.own;
            self.followed.extend(confidence.is_zero().then_some(expert));
        }
        self.followed.sort_unstable();
        self.followed.dedup();
        self
    }

    /// The losses as another program holds them. Only its model, `Rounded`, changes them.
    pub(crate) fn fed(mut self) -> Self {
        if T::IS_ROUNDED {
            let all = self.experts.iter_mut().chain([&mut self.own]);
            for loss in all {
                *loss = loss.clone().fed();
            }
        }
        self
    }

    /// This round's regret against each expert, rᵢ.
    pub fn regrets(&self) -> Vec<T> {
        let mut regrets = self.experts.clone();
        self.write_regrets(&mut regrets);
        regrets
    }

    /// The same into a slice of that length.
    pub(crate) fn write_regrets(&self, out: &mut [T]) {
        write_differences(&self.own, &self.experts, &self.followed, out);
    }
}

/// `own` less each of `others`, which is zero at the indices in `tied`.
fn write_differences<T: Field>(own: &T, others: &[T], tied: &[usize], out: &mut [T]) {
    for (out, other) in out.iter_mut().zip(others) {
        *out = own.clone() - other;
    }
    for &i in tied.iter() {
        out[i] = T::zero();
    }
}

/// The running totals of a game.
#[derive(Clone, Debug)]
pub struct Ledger<T> {
    rounds: usize,
    own: Tally<T>,
    experts: Tally<T>,
    best: T,
    /// The experts that were followed in every round.
    followed: Vec<usize>,
}

impl<T: Field> Ledger<T> {
    /// Before the first round.
    pub fn new(size: usize) -> Self {
        let own = Tally::new(1);
        let experts = Tally::new(size);
        Self { rounds: 0, own, experts, best: T::zero(), followed: (0..size).collect() }
    }

    /// Adds a round.
    pub fn record(&mut self, losses: &Losses<T>) {
        self.rounds += 1;
        self.followed.retain(|expert| losses.followed.binary_search(expert).is_ok());
        self.own.add(std::slice::from_ref(&losses.own));
        self.experts.add(&losses.experts);
        self.best = T::smallest(self.experts.sums());
    }

    /// The rounds so far, t.
    pub fn rounds(&self) -> usize {
        self.rounds
    }

    /// The forecaster's total loss.
    pub fn own_loss(&self) -> &T {
        &self.own.sums()[0]
    }

    /// Each expert's total loss, Lᵢ.
    pub fn expert_losses(&self) -> &[T] {
        self.experts.sums()
    }

    /// The best expert's total loss, L*.
    pub fn best_loss(&self) -> &T {
        &self.best
    }

    /// The regret against the best expert, R.
    pub fn regret(&self) -> T {
        if self.followed.is_empty() {
            self.own_loss().clone() - &self.best
        } else {
            T::largest(&self.regrets())
        }
    }

    /// The regret against each expert, Rᵢ.
    pub fn regrets(&self) -> Vec<T> {
        let mut regrets = self.expert_losses().to_vec();
        self.write_regrets(&mut regrets);
        regrets
    }

    /// The same into a slice of that length.
    pub(crate) fn write_regrets(&self, out: &mut [T]) {
        write_differences(self.own_loss(), self.expert_losses(), &self.followed, out);
    }

    /// The regrets less their largest: L* − Lᵢ. The forecaster's own loss has cancelled from them.
    pub(crate) fn relative_regrets(&self) -> Vec<T> {
        self.expert_losses().iter().map(|loss| self.best.clone() - loss).collect()
    }
}

//! The mean of each comparison over a whole tree. The worst opponent is found for each apart.

use std::cell::LazyCell;
use std::cmp::Ordering;

use super::{Quantity, Tree};
use crate::claim::game::path::{End, Path, closest_last, uneven_paths};
use crate::claim::{Comparison, Judge, Stop, at_most};
use crate::learner::Learner;
use crate::num::{Real, unknown};
use crate::setting::Game;

/// Where a path that is less likely than this cannot be followed, all that could happen on it is
/// enclosed instead. Exp3 divides by its probabilities, and a few unlucky draws take one below any
/// float.
const NEGLIGIBLE: f64 = 1e-9;

/// Judges the mean of each comparison, in each round that every path reaches.
pub(crate) fn judge_means<T: Real>(
    start: Path<T>,
    learner: &Learner,
    game: &Game,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let enclosures = LazyCell::new(|| start.enclosures(learner, game));
    let quantity = &mut Means { length: game.length(), enclosures };
    let Sums { rounds, end } = Tree { game, judge, quantity }.value(start.clone())?;
    for (at, mut sums) in rounds.into_iter().enumerate() {
        judge.at_round(at + 1);
        closest_last(&mut sums, |sum| sum.as_ref()?.sides.closeness());
        for sum in sums.into_iter().flatten() {
            judge.check(sum.sides.with_slack(sum.slack))?;
        }
    }
    end.map_or(Ok(()), |end| Err(end.into()))
}

/// One comparison, weighted and added up over some paths.
struct Sum<T> {
    sides: Comparison<T>,
    /// Of `rhs − lhs`. It has a sign wherever all paths agree on one, however they are weighted.
    slack: T,
}

/// There is none for an entry that `when` leaves out.
type Entry<T> = Option<Sum<T>>;

impl<T: Real> Sum<T> {
    fn parts(made: Vec<Comparison<T>>, probability: &T) -> Vec<Entry<T>> {
        let part = |comparison: Comparison<T>| {
            (!comparison.is_left_out()).then(|| Self {
                slack: (comparison.rhs.clone() - &comparison.lhs) * probability,
                sides: comparison.weighted(probability),
            })
        };
        made.into_iter().map(part).collect()
    }

    /// An entry is claimed only if it is claimed on every path.
    fn plus(own: Entry<T>, other: Entry<T>) -> Entry<T> {
        let (own, other) = own.zip(other)?;
        Some(Self { sides: own.sides.plus(other.sides), slack: own.slack + other.slack })
    }

    /// The one with the smaller slack, of those that are claimed.
    fn worse(own: Entry<T>, other: Entry<T>) -> Entry<T> {
        let (mut own, other) = match (own, other) {
            (Some(own), Some(other)) => (own, other),
            (own, other) => return own.or(other),
        };
        if own.sides.missing_term().is_some() {
            return Some(own);
        }
        if other.sides.missing_term().is_some() {
            return Some(other);
        }
        // An infinite side has no slack by which to rank it.
        if !own.slack.magnitude().is_nonnegative() || !other.slack.magnitude().is_nonnegative() {
            let sides = at_most(own.sides.label, unknown(), unknown());
            return Some(Self { sides, slack: unknown() });
        }
        let rival = other.sides.lhs.clone() + (own.sides.rhs.clone() - &other.sides.rhs);
        match (own.slack.clone() - &other.slack).sign() {
            Some(Ordering::Equal) => {}
            // An equation can fail in either direction, so both must be kept.
            _ if own.sides.is_equation() => {
                own.sides.lhs = own.sides.lhs.hull(&rival);
                own.slack = own.slack.hull(&other.slack);
            }
            Some(Ordering::Less) => {}
            Some(Ordering::Greater) => return Some(other),
            None => {
                own.sides.lhs = own.sides.lhs.larger(&rival);
                own.slack = own.slack.smaller(&other.slack);
            }
        }
        Some(own)
    }
}

/// The entries of each round from a branch on, as far as they are claimed.
struct Sums<T> {
    rounds: Vec<Vec<Entry<T>>>,
    /// Why they end, if that is before the game does.
    end: Option<End>,
}

impl<T: Real> Sums<T> {
    fn is_lost(&self) -> bool {
        matches!(self.end, Some(End::Lost(_)))
    }

    /// Joins the rounds that both have. The others, and the end, are its own.
    fn joined(
        mut self,
        other: Self,
        join: fn(Entry<T>, Entry<T>) -> Entry<T>,
    ) -> Result<Self, Stop> {
        for (entries, others) in self.rounds.iter_mut().zip(other.rounds) {
            if entries.len() != others.len() {
                return Err(uneven_paths());
            }
            for (entry, other) in entries.iter_mut().zip(others) {
                *entry = join(entry.take(), other);
            }
        }
        Ok(self)
    }
}

struct Means<T, F> {
    length: usize,
    /// The comparisons of each round over all draws, as far as they are known.
    enclosures: LazyCell<Vec<Vec<Comparison<T>>>, F>,
}

impl<T: Real, F: FnOnce() -> Vec<Vec<Comparison<T>>>> Quantity<T> for Means<T, F> {
    type Value = Sums<T>;
    type Mark = ();

    fn marked(&mut self, (): (), _: usize, _: &[Comparison<T>]) {}

    fn leaf(&mut self, (): (), _: &T, end: Option<End>) -> Sums<T> {
        Sums { rounds: Vec::new(), end }
    }

    fn drawn(
        &mut self,
        round: usize,
        probability: &T,
        made: Option<Vec<Comparison<T>>>,
        mut later: Sums<T>,
    ) -> Sums<T> {
        if let Some(made) = made {
            later.rounds.insert(0, Sum::parts(made, probability));
        }
        if later.is_lost()
            && probability.approx() < NEGLIGIBLE
            && self.enclosures.len() == self.length
        {
            let rest = &self.enclosures[round - 1 + later.rounds.len()..];
            later.rounds.extend(rest.iter().map(|all| Sum::parts(all.clone(), probability)));
            later.end = None;
        }
        later
    }

    fn sum(left: Sums<T>, right: Sums<T>) -> Result<Sums<T>, Stop> {
        if left.rounds.len() <= right.rounds.len() {
            left.joined(right, Sum::plus)
        } else {
            right.joined(left, Sum::plus)
        }
    }

    /// The opponent keeps to the hypotheses for as long as it can. But nothing is known beyond the
    /// first reply that is lost.
    fn worse(left: Sums<T>, right: Sums<T>) -> Result<Sums<T>, Stop> {
        let is_left_end = match (left.is_lost(), right.is_lost()) {
            (true, true) => left.rounds.len() <= right.rounds.len(),
            (false, false) => left.rounds.len() >= right.rounds.len(),
            (is_left_lost, _) => is_left_lost,
        };
        if is_left_end { left.joined(right, Sum::worse) } else { right.joined(left, Sum::worse) }
    }
}

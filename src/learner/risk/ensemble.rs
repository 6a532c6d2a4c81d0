//! The hypotheses that a classifier goes through on a sample from a finite distribution.

use super::penalised;
use crate::learner::Fault;
use crate::learner::linear::Classifier;
use crate::setting::linear::Example;

/// Whether the classifier, as it stands, errs on each of the points.
fn errors_of(classifier: &mut Classifier, points: &[Example]) -> Result<Vec<bool>, Fault> {
    points.iter().map(|point| Ok(classifier.predict(&point.x)? != Some(point.y))).collect()
}

/// A hypothesis, which stands from example `round` to the next mistake.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) round: usize,
    /// Whether it errs on each point of the distribution.
    pub(crate) errs: Vec<bool>,
}

/// H₀, and the hypothesis after each mistake.
#[derive(Clone, Debug)]
pub(crate) struct Ensemble {
    pub(crate) members: Vec<Member>,
    /// The points that were drawn.
    pub(crate) sample: Vec<usize>,
}

impl Ensemble {
    pub(crate) fn train(
        mut classifier: Classifier,
        points: &[Example],
        sample: Vec<usize>,
    ) -> Result<Self, Fault> {
        let mut members = vec![Member { round: 0, errs: errors_of(&mut classifier, points)? }];
        for (seen, &point) in sample.iter().enumerate() {
            if members[members.len() - 1].errs[point] {
                classifier.update(&points[point].x, points[point].y);
                members.push(Member { round: seen + 1, errs: errors_of(&mut classifier, points)? });
            }
        }
        Ok(Self { members, sample })
    }

    pub(crate) fn mistakes(&self) -> usize {
        self.members.len() - 1
    }

    /// The member that [`Selection`](super::Selection) chooses, and its `Uₜ`.
    ///
    /// Counts of the later points stand in for a test on each later example.
    pub(crate) fn select(&self, log: f64) -> (&Member, f64) {
        let mut later = vec![0; self.members[0].errs.len()];
        let mut from = self.sample.len();
        let mut chosen = (&self.members[0], f64::INFINITY);
        for member in self.members.iter().rev() {
            for &point in &self.sample[member.round..from] {
                later[point] += 1;
            }
            from = member.round;
            let errors =
                later.iter().zip(&member.errs).filter(|(_, errs)| **errs).map(|pair| pair.0);
            let bound = penalised(errors.sum(), &log) / (self.sample.len() - from) as f64;
            if bound <= chosen.1 {
                chosen = (member, bound);
            }
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::adversary::Draw;
    use crate::adversary::risk::training;
    use crate::learner::risk::{Selection, selection_log};
    use crate::num::Number;

    #[test]
    fn counts_choose_what_a_test_on_each_example_does() {
        let delta = Number::ratio(1, 20);
        for index in 0..50 {
            let mut draw = Draw::seeded(1, "ensemble", index);
            let training = training(&mut draw, 4, 60);
            let points = training.points();
            let sample: Vec<_> = (0..60).map(|_| draw.between(0..=points.len() - 1)).collect();
            let drawn = sample.iter().map(|&point| &training.support.rounds[point]);
            let examples = Vec::from_iter(drawn.map(|round| round.example().unwrap()));
            let classifier = Classifier::new(training.tuning().unwrap());
            let ensemble = Ensemble::train(classifier, &points, sample).unwrap();
            let (member, bound) = ensemble.select(selection_log(60, &delta));
            let chosen = Selection::new(&training.support.setup, &examples, &delta).unwrap();
            assert_eq!((member.round, bound), (chosen.round(), chosen.risk_bound()));
        }
    }
}

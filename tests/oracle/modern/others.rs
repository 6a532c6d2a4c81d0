//! Classifiers and bandits.

use regretcheck::oracle::{Feedback, Play};

use super::*;

struct Learner {
    name: &'static str,
    flaw: Flaw,
    told: Option<Told>,
    t: f64,
    /// The weights, or a bandit's total losses.
    w: Vec<f64>,
    /// The sum of the past weights, or the pulls of each arm.
    totals: Vec<f64>,
    /// The instance, or a bandit's distribution.
    x: Vec<f64>,
    score: f64,
}

impl Learner {
    fn new(name: &'static str, flaw: Flaw) -> Self {
        Self { name, flaw, told: None, t: 0.0, w: vec![], totals: vec![], x: vec![], score: 0.0 }
    }

    fn restart(&mut self, start: &Start) -> bool {
        let first =
            f64::from(["winnow-threshold", "weighted-majority", "halving"].contains(&self.name));
        (self.w, self.totals) = (vec![first; start.size], vec![0.0; start.size]);
        (self.t, self.told) = (0.0, Some(Told(start.clone(), self.flaw)));
        true
    }

    fn number(&self, name: &str) -> f64 {
        self.told.as_ref().unwrap().number(name)
    }

    fn skips(&mut self) -> bool {
        self.t += 1.0;
        self.told.as_ref().unwrap().skips(self.t)
    }
}

struct Classifier(Learner);

pub(super) fn classifier(name: &'static str, flaw: Flaw) -> Box<dyn Subject> {
    Box::new(Classifier(Learner::new(name, flaw)))
}

impl Subject for Classifier {
    fn start(&mut self, start: &Start) -> bool {
        self.0.restart(start)
    }

    fn predict(&mut self, x: &[f64]) -> Play {
        let own = &mut self.0;
        own.x = x.to_vec();
        own.score = match own.name {
            "averaged-perceptron" => dot(&own.totals, x) / own.t.max(1.0),
            "winnow-threshold" => dot(&own.w, x) - own.number("theta"),
            "weighted-majority" | "halving" => dot(&own.w, &each(x, |_, bit| 2.0 * bit - 1.0)),
            _ => dot(&own.w, x),
        };
        Play::scored(if own.score > 0.0 { 1.0 } else { -1.0 }, own.score)
    }

    fn update(&mut self, feedback: &Feedback) {
        let (Feedback::Outcome(y), own) = (feedback, &mut self.0) else { unreachable!() };
        if own.skips() {
            return;
        }
        let (x, is_wrong) = (&own.x, (own.score > 0.0) != (*y > 0.0));
        // Squaring the norm rounds even where the sum of the squares is exact.
        let (hinge, square) = ((1.0 - y * own.score).max(0.0), dot(x, x).sqrt().powi(2));
        let stepped =
            |step: f64| each(&own.w, |i, w| if x[i] == 0.0 { w } else { w + step * y * x[i] });
        let shrunk =
            |by: f64| each(&own.w, |i, w| if (x[i] > 0.0) == (*y > 0.0) { w } else { w * by });
        own.w = match own.name {
            "pa" => stepped(hinge / square),
            "pa-1" => stepped(own.number("C").min(hinge / square)),
            "pa-2" => stepped(hinge / (square + 0.5 / own.number("C"))),
            "averaged-perceptron" => stepped(f64::from(y * dot(&own.w, x) <= 0.0)),
            "winnow-threshold" => {
                each(&own.w, |i, w| w * own.number("alpha").powf(y * x[i] * f64::from(is_wrong)))
            }
            // The votes add up to 1, so the score has another scale than the reference's.
            "weighted-majority" => normalised(&shrunk(own.number("beta"))),
            _ => shrunk(0.0),
        };
        own.totals = each(&own.totals, |i, total| total + own.w[i]);
    }
}

struct Bandit(Learner);

pub(super) fn bandit(name: &'static str, flaw: Flaw) -> Box<dyn Subject> {
    Box::new(Bandit(Learner::new(name, flaw)))
}

impl Subject for Bandit {
    fn start(&mut self, start: &Start) -> bool {
        self.0.restart(start)
    }

    fn predict(&mut self, _: &[f64]) -> Play {
        let own = &mut self.0;
        if own.name == "exp3-ix" {
            own.x = softmax(&each(&own.w, |_, total| -own.number("eta") * total));
            return Play::weights(own.x.clone());
        }
        let indices = each(&own.totals, |i, pulls| match pulls > 0.0 {
            true => own.w[i] / pulls - (2.0 * own.t.ln() / pulls).sqrt(),
            false => f64::NEG_INFINITY,
        });
        Play::action(indices.iter().rposition(|index| *index == smallest(&indices)).unwrap())
    }

    fn update(&mut self, feedback: &Feedback) {
        let (Feedback::Bandit { action, loss }, own) = (feedback, &mut self.0) else {
            unreachable!()
        };
        if !own.skips() {
            let chance =
                if own.name == "ucb1" { 1.0 } else { own.x[*action] + own.number("eta") / 2.0 };
            own.w[*action] += loss / chance;
            own.totals[*action] += 1.0;
        }
    }
}

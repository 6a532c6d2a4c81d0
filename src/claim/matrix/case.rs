//! How a contest is measured, validated and shrunk.

use super::{programme, tree};
use crate::claim::Case;
use crate::limits::games::{CASE_ROUNDS, PROGRAMME_STEPS, RUNS, SAMPLED_REGRETS};
use crate::limits::games::{SIMULATION_STEPS, TREE_LEAVES};
use crate::setting::matrix::{Contest, GameError, Method, Opponent};

impl Contest {
    /// The work of judging it, its limit, and what the two count.
    fn work(&self) -> (f64, f64, &'static str) {
        match self.method {
            Method::Tree => {
                let coins = 1 + usize::from(!self.parameters.budgets.is_empty());
                (tree::leaves(self, coins), TREE_LEAVES, "paths in a tree")
            }
            Method::Programme => (programme::steps(self), PROGRAMME_STEPS, "steps in a programme"),
            Method::Simulation { runs, .. } => {
                let steps = runs as f64 * self.horizon as f64 * self.actions() as f64;
                (steps, SIMULATION_STEPS, "runs × rounds × actions")
            }
        }
    }

    fn flaw(&self) -> Option<String> {
        let shape = (self.actions(), self.losses.outcomes());
        let (columns, is_one_per_action) = match &self.opponent {
            Opponent::Cycle(columns) => (&columns[..], false),
            Opponent::AgainstLast(replies) | Opponent::AgainstFavourite(replies) => {
                (&replies[..], true)
            }
            Opponent::Worst if self.method == Method::Tree => (&[0][..], false),
            Opponent::Worst => return Some("only a tree can find the worst opponent".into()),
        };
        let most_runs = RUNS.min(SAMPLED_REGRETS / shape.0);
        Some(if !(1..=CASE_ROUNDS).contains(&self.horizon) {
            format!("the horizon must be from 1 to {CASE_ROUNDS}")
        } else if self.signals.as_ref().is_some_and(|h| (h.actions(), h.outcomes()) != shape) {
            GameError::ShapesDiffer.to_string()
        } else if columns.is_empty() || columns.iter().any(|&column| column >= shape.1) {
            format!("the opponent must list columns from 0 to {}", shape.1 - 1)
        } else if is_one_per_action && columns.len() != shape.0 {
            "the opponent must list one column for each action".into()
        } else if matches!(self.method, Method::Simulation { runs, .. } if !(2..=most_runs).contains(&runs))
        {
            format!("the number of runs must be from 2 to {most_runs}")
        } else {
            let (work, limit, unit) = self.work();
            (work > limit).then(|| format!("it is past the limit of {limit:e} {unit}"))?
        })
    }
}

impl Case for Contest {
    fn size(&self) -> usize {
        // Twenty steps here cost about what one number of a sequence does.
        (self.work().0 / 20.0).min(1e9) as usize + self.actions() * self.losses.outcomes()
    }

    fn validate(&self) -> Result<(), String> {
        self.flaw().map_or(Ok(()), Err)
    }

    fn simpler(&self) -> Box<dyn Iterator<Item = Self> + '_> {
        let horizons = [self.horizon / 2, self.horizon - 1].into_iter().filter(|&n| n > 0);
        Box::new(horizons.map(|horizon| Self { horizon, ..self.clone() }))
    }
}

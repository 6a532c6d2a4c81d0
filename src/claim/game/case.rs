//! A game as the case of a claim, and how it is shrunk: toward few phases and simple numbers.

use std::ops::Range;

use crate::claim::Case;
use crate::claim::case::{simpler_numbers, simpler_values};
use crate::claim::phases::{cuts, plainer_lists, with_simpler_rounds};
use crate::limits::SIZE;
use crate::num::Number;
use crate::setting::{Game, Round, Value, Values};

/// The grids on to which all values of the rounds are moved at once, in steps per unit.
const GRIDS: [i64; 5] = [1, 2, 10, 100, 1000];

impl Case for Game {
    fn size(&self) -> usize {
        self.rounds.len().max(1).saturating_mul(self.setup.size)
    }

    fn validate(&self) -> Result<(), String> {
        if self.horizon() < self.rounds.len() {
            return Err(format!("the setup has {} rounds, but more follow", self.horizon()));
        }
        let size = self.setup.size;
        if !(1..=SIZE).contains(&size) {
            return Err(format!("the size must be from 1 to {SIZE}"));
        }
        for (t, round) in (1..).zip(&self.rounds) {
            if round.x.len() != size {
                return Err(format!("round {t} has {} values, not {size}", round.x.len()));
            }
        }
        Ok(())
    }

    fn up_to(&self, round: usize) -> Option<Self> {
        let rounds = self.rounds.get(..round).filter(|_| round < self.rounds.len())?;
        let file = self.file.clone();
        let setup = self.setup.clone();
        let chosen = self.chosen.clone();
        Some(Self { file, setup, chosen, rounds: rounds.to_vec() })
    }

    fn simpler(&self) -> Box<dyn Iterator<Item = Self> + '_> {
        let of = |rounds| self.with_rounds(rounds);
        let smaller =
            without_entries(&self.rounds, self.setup.size, 1).map(move |(gone, rounds)| {
                let mut game = of(rounds);
                game.setup.size -= gone.len();
                for value in game.setup.parameters.values_mut().chain(game.chosen.values_mut()) {
                    if let Value::List(list) = value
                        && gone.end <= list.len()
                    {
                        list.drain(gone.clone());
                    }
                }
                game
            });
        let parameters = simpler_names(&self.setup.parameters).map(|parameters| {
            let mut game = self.clone();
            game.setup.parameters = parameters;
            game
        });
        let chosen = simpler_names(&self.chosen).map(|chosen| Self { chosen, ..self.clone() });
        Box::new(
            (plainer_lists(&self.rounds).map(of))
                .chain(smaller)
                .chain(parameters)
                .chain(chosen)
                .chain(simpler_rounds(&self.rounds).map(of)),
        )
    }
}

impl Game {
    /// The game with other rounds. A horizon that was the number of rounds still is.
    fn with_rounds(&self, rounds: Vec<Round>) -> Self {
        let mut setup = self.setup.clone();
        if setup.horizon == Some(self.rounds.len()) {
            setup.horizon = Some(rounds.len());
        }
        Self { file: self.file.clone(), setup, chosen: self.chosen.clone(), rounds }
    }
}

/// The values with one of them rounder.
fn simpler_names(values: &Values) -> impl Iterator<Item = Values> + '_ {
    values.iter().flat_map(move |(name, value)| {
        simpler_values(value.numbers().iter()).map(move |(old, new)| {
            let value = match value {
                Value::List(list) => Value::List(replaced(list, old, &new)),
                _ => Value::Number(new),
            };
            let mut values = values.clone();
            values.insert(name.clone(), value);
            values
        })
    })
}

fn replaced(list: &[Number], old: &Number, new: &Number) -> Vec<Number> {
    list.iter().map(|value| if value == old { new } else { value }.clone()).collect()
}

/// The rounds without some experts or coordinates, and which are gone. At `least` so many stay.
fn without_entries(
    rounds: &[Round],
    size: usize,
    least: usize,
) -> impl Iterator<Item = (Range<usize>, Vec<Round>)> + '_ {
    let last = cuts(size.saturating_sub(least)).map(move |cut| size - cut..size);
    let single = (0..size.saturating_sub(1)).rev().filter(move |_| size > least);
    last.chain(single.map(|at| at..at + 1)).map(move |gone| {
        let mut rounds = rounds.to_vec();
        for round in &mut rounds {
            let lists = std::iter::once(&mut round.x).chain(&mut round.awake);
            for list in lists.filter(|list| list.len() == size) {
                drop(list.drain(gone.clone()));
            }
            let later = round.action.as_mut().filter(|action| **action >= gone.end);
            if let Some(action) = later {
                *action -= gone.len();
            }
        }
        (gone, rounds)
    })
}

/// The rounds with rounder values: all of them, then one wherever it stands, then one of one block.
fn simpler_rounds(rounds: &[Round]) -> impl Iterator<Item = Vec<Round>> + '_ {
    let with_x = move |change: &dyn Fn(&[Number]) -> Vec<Number>| -> Vec<Round> {
        rounds.iter().map(|round| Round { x: change(&round.x), ..round.clone() }).collect()
    };
    let on_grid = |x: &Number, steps: i64| match x.to_f64() {
        double if double.abs() < 1e9 => {
            Number::ratio((double * steps as f64).round() as i64, steps)
        }
        _ => x.clone(),
    };
    let grids = GRIDS.into_iter();
    let grids = grids.map(move |steps| with_x(&|x| x.iter().map(|x| on_grid(x, steps)).collect()));
    let values = simpler_values(rounds.iter().flat_map(|round| &round.x));
    (grids.take_while(move |rounder| rounder != rounds))
        .chain(values.map(move |(old, new)| with_x(&|x| replaced(x, old, &new))))
        .chain(with_simpler_rounds(rounds, simpler_round))
}

/// The round with one entry or the outcome rounder, or with every expert awake.
fn simpler_round(round: &Round) -> impl Iterator<Item = Round> {
    let values = round.x.iter().chain(&round.y).enumerate();
    let rounder = values.flat_map(move |(place, value)| {
        simpler_numbers(value).map(move |new| {
            let mut round = round.clone();
            if let Some(entry) = round.x.iter_mut().chain(&mut round.y).nth(place) {
                *entry = new.clone();
            }
            round
        })
    });
    rounder.chain(round.awake.as_ref().map(|_| Round { awake: None, ..round.clone() }))
}

use serde::{Deserialize, Serialize};

use super::prelude::*;

/// `minimax`
pub(crate) struct Minimax;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Game {
    losses: Matrix,
}

impl Case for Game {
    fn size(&self) -> usize {
        self.losses.actions() * self.losses.outcomes()
    }

    fn validate(&self) -> Result<(), String> {
        self.losses.check_solvable().map_err(|cause| cause.to_string())
    }
}

impl Claim for Minimax {
    type Case = Game;

    fn statement(&self) -> Statement {
        Statement::new("minimax", Origin::Printed)
            .cites(sources::BOOK)
            .source("Zero-sum games")
            .given("A matrix of rational losses")
            .claims("Rational strategies P and Q exist with max_y ℓ(P,y) = min_i ℓ(i,Q) = V")
            .note("The simplex method finds them, and a check that shares no code with it confirms them.")
    }

    fn generate(&self, draw: &mut Draw) -> Game {
        Game { losses: game(draw) }
    }

    fn landmarks(&self) -> Vec<Game> {
        let hilbert = Matrix::from_fn(9, 9, |i, y| Number::ratio(1, (i + y + 1) as i64));
        let constant = Matrix::from_fn(3, 4, |_, _| Number::ratio(-7, 3));
        [pennies(12), pricing(10), hilbert, constant].map(|losses| Game { losses }).into()
    }

    fn check<T: Real>(&self, Game { losses }: &Game, judge: &mut Judge<T>) -> Result<(), Stop> {
        let mut solution = losses.solve()?;
        let mut pure = vec![Number::ZERO; losses.actions()];
        pure[0] = Number::ONE;
        solution.row = judge.or_wrong(solution.row, pure);
        judge_solution(losses, &solution, judge)
    }
}

pub(crate) fn judge_solution<T: Field>(
    losses: &Matrix,
    solution: &Solution,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let Some((lower, upper)) = losses.guarantees(&solution.row, &solution.column) else {
        return judge.check_that("P and Q are distributions", false);
    };
    let value = solution.value.to_rational();
    judge.check(equal("min_i ℓ(i,Q) = V", lower, value.clone()).rounded())?;
    judge.check(equal("max_y ℓ(P,y) = V", upper, value).rounded())
}

use super::prelude::*;

/// `hannan`
pub(super) struct Hannan;

impl Claim for Hannan {
    type Case = Contest;

    fn statement(&self) -> Statement {
        Statement::new("hannan", Origin::Explicit)
            .cites(sources::BOOK)
            .of_learner("hedge")
            .source("Randomized forecasting")
            .given("Each action is drawn from Hedge with ηₜ = √(8(ln N)/t)")
            .claims("With probability ≥ 1−δ, R ≤ √(9n(ln N)/8) + √((n/2) ln(1/δ))")
            .note("The first term is anytime-sharp, and Azuma's inequality on the draws adds the second.")
    }

    fn check<T: Real>(&self, contest: &Contest, judge: &mut Judge<T>) -> Result<(), Stop> {
        let game = Symbols::of(contest)?;
        let promise = promise(&game)?;
        Experiment::new(player::<T>, player::<f64>).seeing_every_loss().judge(&game, promise, judge)
    }

    fn usual_cases(&self) -> usize {
        USUAL_CONTESTS
    }

    fn generate(&self, draw: &mut Draw) -> Contest {
        let size = draw.between(2..=3);
        let delta = Number::ratio(1, draw.pick(&[2, 4, 10]));
        let losses = losses(draw, size, 3);
        let (n, opponent, method) = match draw.below(3) {
            0 => {
                (draw.between(2..=deepest(size * losses.outcomes())), Opponent::Worst, Method::Tree)
            }
            1 => {
                let n = draw.between(10..=100);
                (n, oblivious(draw, &losses, n), Method::Programme)
            }
            _ => {
                // This bound does fail now and then, so it takes more runs than the others.
                let n = draw.between(10..=60);
                (n, opponent(draw, &losses, n), simulation(draw, 6 * runs_for_tail(&delta)))
            }
        };
        Contest::new(losses, opponent, n, method).with_delta(delta)
    }

    fn landmarks(&self) -> Vec<Contest> {
        let against = |opponent, n, method, odds| {
            Contest::new(pennies(2), opponent, n, method).with_delta(Number::ratio(1, odds))
        };
        vec![
            against(Opponent::Worst, 9, Method::Tree, 2),
            against(late_leader(400, 40), 400, Method::Programme, 2),
            against(late_leader(400, 30), 400, Method::Simulation { seed: 1, runs: 2_000 }, 20),
            against(late_leader(2_000, 90), 2_000, Method::Programme, 20),
        ]
    }
}

pub(super) fn promise<T: Real>(game: &Symbols<T>) -> Result<Promise<T>, Stop> {
    let n = &game.n;
    let delta = game.delta()?;
    Ok(Promise::Likely(
        (T::ratio(9, 8) * n * &game.lambda).sqrt() + (T::ratio(-1, 2) * n * delta.ln()).sqrt(),
    ))
}

fn player<T: Real>(game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
    Ok(Box::new(Randomised::new(game.contest.actions())))
}

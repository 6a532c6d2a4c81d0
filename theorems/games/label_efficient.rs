use super::prelude::*;

/// `label-efficient`
pub(super) struct LabelEfficientRegret;

impl Claim for LabelEfficientRegret {
    type Case = Contest;

    fn statement(&self) -> Statement {
        Statement::new("label-efficient", Origin::Explicit)
            .cites(sources::LABEL_EFFICIENT)
            .of_learner("label-efficient")
            .source("Label efficient prediction")
            .given(
                "1 ≤ m ≤ n. Query with probability m/(2n), stop at m queries, and draw from the \
                 weights exp(−√(8(ln N)/m) × queried loss)",
            )
            .claims("With probability ≥ 1−δ, R/n ≤ √(2(ln N)/m) + 2√(Λ/m) + 4Λ/(3m) + √(Λ/(2n))")
            .note("Λ = ln((N+2)/δ). Freedman's inequality ties the queried rounds to the rest.")
    }

    fn check<T: Real>(&self, contest: &Contest, judge: &mut Judge<T>) -> Result<(), Stop> {
        let game = Symbols::of(contest)?;
        let promise = promise(&game)?;
        Experiment::new(player::<T>, player::<f64>).judge(&game, promise, judge)
    }

    fn usual_cases(&self) -> usize {
        USUAL_CONTESTS
    }

    fn generate(&self, draw: &mut Draw) -> Contest {
        let size = draw.between(2..=4);
        let delta = Number::ratio(1, draw.pick(&[2, 4]));
        let losses = losses(draw, size, 4);
        let budget = draw.between(60..=200);
        let n = budget + draw.between(0..=500);
        let opponent = opponent(draw, &losses, n);
        let method = simulation(draw, runs_for_tail(&delta));
        Contest::new(losses, opponent, n, method).with_delta(delta).with_budgets(vec![budget])
    }

    fn landmarks(&self) -> Vec<Contest> {
        let against = |opponent, n, method, budget| {
            let contest = Contest::new(pennies(2), opponent, n, method);
            contest.with_delta(Number::ratio(1, 20)).with_budgets(vec![budget])
        };
        let simulation = Method::Simulation { seed: 1, runs: 600 };
        vec![
            against(Opponent::Worst, 4, Method::Tree, 2),
            against(late_leader(4_000, 800), 4_000, simulation, 200),
            against(Opponent::AgainstFavourite(vec![0, 1]), 2_000, simulation, 500),
        ]
    }
}

pub(super) fn promise<T: Real>(game: &Symbols<T>) -> Result<Promise<T>, Stop> {
    let n = &game.n;
    let m = T::count(game.budget()?);
    let two = T::int(2);
    let log = ((two.clone() + &game.size) / game.delta()?).ln();
    let per_round = (two.clone() * &game.lambda / &m).sqrt()
        + (log.clone() / &m).sqrt() * &two
        + T::ratio(4, 3) * &log / m
        + (log / two / n).sqrt();
    Ok(Promise::Likely(per_round * n))
}

pub(super) fn player<T: Real>(game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
    let contest = game.contest;
    Ok(Box::new(LabelEfficient::capped(contest.actions(), game.budget()?, contest.horizon)))
}

use super::prelude::*;

/// `label-efficient-mean`
pub(super) struct LabelEfficientMean;

impl Claim for LabelEfficientMean {
    type Case = Contest;

    fn statement(&self) -> Statement {
        Statement::new("label-efficient-mean", Origin::Explicit)
            .cites(sources::LABEL_EFFICIENT)
            .of_learner("label-efficient")
            .source("Label efficient prediction")
            .given("The weights of label-efficient, with query probability m/n and no cap")
            .claims("max_i E R_i ≤ n√((ln N)/(2m))")
            .note("The regret on the queried rounds has m/n times the mean of the whole.")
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
        let size = draw.between(2..=3);
        let contest = short_contest(draw, size, 2);
        let budget = draw.between(1..=contest.horizon);
        contest.with_budgets(vec![budget])
    }

    fn landmarks(&self) -> Vec<Contest> {
        let worst = |budget| {
            Contest::new(pennies(2), Opponent::Worst, 6, Method::Tree).with_budgets(vec![budget])
        };
        let simulation = Method::Simulation { seed: 1, runs: 4_000 };
        let long = Contest::new(pennies(2), Opponent::Cycle(vec![0]), 500, simulation);
        vec![worst(1), worst(5), long.with_budgets(vec![25])]
    }
}

pub(super) fn promise<T: Real>(game: &Symbols<T>) -> Result<Promise<T>, Stop> {
    let m = T::count(game.budget()?);
    Ok(Promise::InTheMean((game.lambda.clone() / (T::int(2) * m)).sqrt() * &game.n))
}

fn player<T: Real>(game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
    let contest = game.contest;
    Ok(Box::new(LabelEfficient::uncapped(contest.actions(), game.budget()?, contest.horizon)))
}

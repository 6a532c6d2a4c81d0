use super::partial_monitoring::check_estimates;
use super::prelude::*;

/// `partial-monitoring-mean`
pub(super) struct PartialMonitoringMean;

impl Claim for PartialMonitoringMean {
    type Case = Contest;

    fn statement(&self) -> Statement {
        Statement::new("partial-monitoring-mean", Origin::Explicit)
            .cites(sources::PARTIAL_MONITORING)
            .of_learner("partial-monitoring")
            .source("Partial monitoring and Hannan consistency")
            .given("The forecaster of partial-monitoring, with γ = min(1, T/n) and η = (ln N)/T")
            .claims("max_i E R_i ≤ 3T, where T = (n²NW ln N)^(1/3)")
            .note("It is below n from 27·NW ln N rounds on, which is beyond any probability tree.")
    }

    fn check<T: Real>(&self, contest: &Contest, judge: &mut Judge<T>) -> Result<(), Stop> {
        let game = Symbols::of(contest)?;
        let promise = promise(&game)?;
        check_estimates(contest, judge)?;
        Experiment::new(player::<T>, player::<f64>).judge(&game, promise, judge)
    }

    fn usual_cases(&self) -> usize {
        USUAL_CONTESTS
    }

    fn generate(&self, draw: &mut Draw) -> Contest {
        if draw.one_in(8) {
            return clear_winner(draw, 1_000..=1_300, 600);
        }
        let contest = monitored_contest(draw, 32..=50);
        Contest { method: simulation(draw, 500), ..contest }
    }

    fn landmarks(&self) -> Vec<Contest> {
        let simulation = Method::Simulation { seed: 1, runs: 1_000 };
        let selling = Contest::new(pricing(3), Opponent::Cycle(vec![2]), 2_000, simulation);
        vec![
            Contest::new(pennies(2), Opponent::Worst, 6, Method::Tree),
            Contest { signals: Some(Monitoring::sales(3)), ..selling },
        ]
    }
}

pub(super) fn promise<T: Real>(game: &Symbols<T>) -> Result<Promise<T>, Stop> {
    game.require_tuning()?;
    let w = T::of(game.contest.monitoring()?.second_moment());
    let t = (game.n.square() * &game.size * w * &game.lambda).pow(&T::ratio(1, 3));
    Ok(Promise::InTheMean(T::int(3) * t))
}

fn player<T: Real>(game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
    let contest = game.contest;
    Ok(Box::new(PartialMonitor::tuned(contest.actions(), &contest.monitoring()?, contest.horizon)))
}

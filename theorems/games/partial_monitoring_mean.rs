use super::PartialMonitoring;
use super::prelude::*;

/// `partial-monitoring-mean`
pub(crate) struct PartialMonitoringMean;

impl Theorem for PartialMonitoringMean {
    fn statement(&self) -> Statement {
        Statement::new("partial-monitoring-mean", Origin::Explicit)
            .cites(sources::PARTIAL_MONITORING)
            .of_learner("partial-monitoring")
            .source("Partial monitoring and Hannan consistency")
            .given("The forecaster of partial-monitoring, with γ = min(1, T/n) and η = (ln N)/T")
            .claims("max_i E R_i ≤ 3T, where T = (n²NW ln N)^(1/3)")
            .note("It is below n from 27·NW ln N rounds on, which is beyond any probability tree.")
    }

    fn promise<T: Real>(&self, game: &Symbols<T>) -> Result<Promise<T>, Stop> {
        game.require_tuning()?;
        let w = T::of(game.contest.monitoring()?.second_moment());
        let t = (game.n.square() * &game.size * w * &game.lambda).pow(&T::ratio(1, 3));
        Ok(Promise::InTheMean(T::int(3) * t))
    }

    fn player<T: Real>(&self, game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
        let contest = game.contest;
        Ok(Box::new(PartialMonitor::tuned(
            contest.actions(),
            &contest.monitoring()?,
            contest.horizon,
        )))
    }

    fn steps<T: Real>(&self, contest: &Contest, judge: &mut Judge<T>) -> Result<(), Stop> {
        PartialMonitoring.steps(contest, judge)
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

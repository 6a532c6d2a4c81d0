use super::prelude::*;

/// `partial-monitoring`
pub(super) struct PartialMonitoring;

impl Claim for PartialMonitoring {
    type Case = Contest;

    fn statement(&self) -> Statement {
        Statement::new("partial-monitoring", Origin::Explicit)
            .cites(sources::PARTIAL_MONITORING)
            .of_learner("partial-monitoring")
            .source("Partial monitoring and Hannan consistency")
            .given(
                "L = KH. Estimate ℓ̃ᵢ = k(i,I)h(I,y)/p_I, and play (1−γ)·softmax(−ηL̃) + γ/N with \
                 γ = min(1, 2S/n) and η = 2Λ/S",
            )
            .claims("With probability ≥ 1−δ, R ≤ 5S + √(nΛ/2)")
            .note(
                "Λ = ln((N+2)/δ), W = max(1, max_{i,y} Σⱼ (k(i,j)h(j,y))²) and S = (n²NWΛ)^(1/3). \
                 In the pricing example every L factors, by k(i,j) = ℓ(i,j) − ℓ(i,j−1).",
            )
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
        let delta = Number::ratio(1, draw.pick(&[2, 2, 3, 5]));
        let runs = runs_for_tail(&delta);
        if draw.one_in(8) {
            return clear_winner(draw, 8_000..=9_000, runs).with_delta(delta);
        }
        // At δ = 1/2 the bound is below n from about 350·NW rounds on.
        let contest = monitored_contest(draw, 380..=500);
        Contest { method: simulation(draw, runs), ..contest.with_delta(delta) }
    }

    fn landmarks(&self) -> Vec<Contest> {
        let selling = |prices, opponent, n, method| Contest {
            signals: Some(Monitoring::sales(prices)),
            ..Contest::new(pricing(prices), opponent, n, method).with_delta(Number::ratio(1, 10))
        };
        let simulation = Method::Simulation { seed: 1, runs: 200 };
        vec![
            selling(3, Opponent::Worst, 4, Method::Tree),
            selling(4, Opponent::Cycle(vec![3, 2, 3, 1]), 12_000, simulation),
        ]
    }
}

pub(super) fn promise<T: Real>(game: &Symbols<T>) -> Result<Promise<T>, Stop> {
    game.require_tuning()?;
    let n = &game.n;
    let w = T::of(game.contest.monitoring()?.second_moment());
    let log = ((T::int(2) + &game.size) / game.delta()?).ln();
    let s = (n.square() * &game.size * w * &log).pow(&T::ratio(1, 3));
    Ok(Promise::Likely(T::int(5) * s + (log * n / T::int(2)).sqrt()))
}

pub(super) fn player<T: Real>(game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
    let contest = game.contest;
    let delta = game.delta()?;
    let size = contest.actions();
    let monitoring = contest.monitoring()?;
    let tuned = PartialMonitor::confident(size, &monitoring, contest.horizon, &delta);
    let eta = game.eta()?.unwrap_or_else(|| tuned.eta().clone());
    let gamma = game.gamma()?.unwrap_or_else(|| tuned.gamma().clone());
    Ok(Box::new(PartialMonitor::new(size, &monitoring, eta, gamma)))
}

/// The step of the proof that needs no draws: the estimates have the losses as their mean.
pub(super) fn check_estimates<T: Real>(
    contest: &Contest,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    if !judge.wants_steps() {
        return Ok(());
    }
    let estimator = Estimator::monitoring(&contest.monitoring()?);
    check_unbiased(&estimator, |loss, _| loss.clone(), contest, judge)
}

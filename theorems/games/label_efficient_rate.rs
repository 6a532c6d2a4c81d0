use super::prelude::*;

/// `label-efficient-rate`
pub(super) struct LabelEfficientRate;

impl Claim for LabelEfficientRate {
    type Case = Contest;

    fn statement(&self) -> Statement {
        Statement::new("label-efficient-rate", Origin::Explicit)
            .cites(sources::LABEL_EFFICIENT)
            .of_learner("label-efficient")
            .source("Label efficient prediction")
            .given("label-efficient, restarted on epochs k = 1, 2, … of 2ᵏ rounds with budgets 1 ≤ mₖ ≤ 2ᵏ")
            .claims(
                "With probability ≥ 1−δ, throughout every epoch K, \
                 R ≤ Σ_{k≤K} 2ᵏ min(1, 4.5√(ln((N+2)k(k+1)/δ)/mₖ))",
            )
            .note(
                "The bound is o(n) once mₖ/ln k diverges. A simulation shows the regret of each \
                 epoch rescaled to the bound of the last.",
            )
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
        let delta = Number::ratio(1, draw.pick(&[2, 2, 3, 8]));
        if draw.one_in(8) {
            let contest = clear_winner(draw, 8_190..=8_190, runs_for_tail(&delta));
            return contest.with_delta(delta).with_budgets((1..=12).map(|k| 1 << k).collect());
        }
        let size = draw.between(2..=3);
        let epochs = draw.between(8..=10);
        let losses = losses(draw, size, 3);
        let n = (2 << epochs) - 2;
        let cap = draw.between(180..=600);
        let opponent = opponent(draw, &losses, n);
        let method = simulation(draw, runs_for_tail(&delta));
        let budgets = (1..=epochs).map(|k| cap.min(1 << k)).collect();
        Contest::new(losses, opponent, n, method).with_delta(delta).with_budgets(budgets)
    }

    fn landmarks(&self) -> Vec<Contest> {
        let against = |opponent, epochs: usize, method| {
            let contest = Contest::new(pennies(2), opponent, (2 << epochs) - 2, method);
            let budgets = (1..=epochs).map(|k| (k * k * k).min(1 << k)).collect();
            contest.with_delta(Number::ratio(1, 10)).with_budgets(budgets)
        };
        vec![
            against(Opponent::AgainstLast(vec![0, 1]), 2, Method::Tree),
            against(Opponent::Cycle(vec![0]), 13, Method::Simulation { seed: 1, runs: 200 }),
        ]
    }
}

pub(super) fn promise<T: Real>(game: &Symbols<T>) -> Result<Promise<T>, Stop> {
    let n = game.contest.horizon;
    let budgets = &game.contest.parameters.budgets;
    let events = (T::int(2) + &game.size) / game.delta()?;
    let mut bound = T::zero();
    let stage = |k: usize| {
        let budget = budgets.get(k - 1).filter(|budget| (1..=1 << k).contains(*budget));
        let m = budget.ok_or(Stop::NotApplicable("epoch k needs a budget from 1 to 2ᵏ".into()))?;
        let log = (T::count(k * (k + 1)) * &events).ln();
        let per_round = (T::ratio(9, 2) * (log / T::count(*m)).sqrt()).smaller(&T::one());
        bound = T::count(1 << k) * per_round + &bound;
        Ok(Stage { first: (1 << k) - 1, last: n.min((2 << k) - 2), bound: bound.clone() })
    };
    let epochs = 1..=Epochs::<T>::epoch_of(n);
    epochs.map(stage).collect::<Result<_, _>>().map(Promise::LikelyThroughout)
}

fn player<T: Real>(game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
    let contest = game.contest;
    let budgets = &game.contest.parameters.budgets;
    Ok(Box::new(Epochs::new(contest.actions(), &budgets[..Epochs::<T>::epoch_of(contest.horizon)])))
}

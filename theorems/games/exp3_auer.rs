use super::prelude::*;

/// `exp3-auer`
pub(super) struct Exp3Auer;

impl Claim for Exp3Auer {
    type Case = Contest;

    fn statement(&self) -> Statement {
        Statement::new("exp3-auer", Origin::Published)
            .cites(sources::NONSTOCHASTIC_BANDIT)
            .of_learner("exp3-auer")
            .source("Not in the slides")
            .given("The rule of exp3p with β = 0 and η = γ/N, for any γ in (0,1]")
            .claims("max_i E R_i ≤ (e−1)γn + N(ln N)/γ")
            .note("The constants are the paper's, and most libraries ship this form. Unless it is given, γ = min(1, √(N(ln N)/((e−1)n))).")
    }

    fn check<T: Real>(&self, contest: &Contest, judge: &mut Judge<T>) -> Result<(), Stop> {
        let game = Symbols::of(contest)?;
        let promise = promise(&game)?;
        let estimator = Estimator::Gain { beta: Rational::zero() };
        check_unbiased(&estimator, |loss, _| loss - Rational::one(), contest, judge)?;
        Experiment::new(player::<T>, player::<f64>).judge(&game, promise, judge)
    }

    fn usual_cases(&self) -> usize {
        USUAL_CONTESTS
    }

    fn generate(&self, draw: &mut Draw) -> Contest {
        if draw.one_in(5) {
            return clear_winner(draw, 150..=250, 1_500);
        }
        // Ten rounds are the fewest in which the bound can be below n.
        let losses = losses(draw, 2, 3);
        let n = draw.between(10..=12);
        let opponent = opponent(draw, &losses, n);
        let mut contest = Contest::new(losses, opponent, n, Method::Tree);
        if draw.one_in(2) {
            contest.parameters.gamma = Some(Number::ratio(draw.integer(4..=8), 20).into());
        }
        contest
    }

    fn landmarks(&self) -> Vec<Contest> {
        let simulation = Method::Simulation { seed: 1, runs: 2_000 };
        vec![
            Contest::new(pennies(2), Opponent::Worst, 10, Method::Tree),
            Contest::new(one_good_action(5), Opponent::Cycle(vec![0]), 600, simulation),
        ]
    }
}

pub(super) fn promise<T: Real>(game: &Symbols<T>) -> Result<Promise<T>, Stop> {
    let gamma = game.exp3(Exp3Form::Gains)?.gamma().clone();
    let e = T::one().exp();
    Ok(Promise::InTheMean(
        (e - T::one()) * &gamma * &game.n + game.size.clone() * &game.lambda / gamma,
    ))
}

pub(super) fn player<T: Real>(game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
    Ok(Box::new(game.exp3(Exp3Form::Gains)?))
}

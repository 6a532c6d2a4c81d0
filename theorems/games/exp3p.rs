use super::prelude::*;

/// `exp3p`
pub(super) struct Exp3P;

impl Claim for Exp3P {
    type Case = Contest;

    fn statement(&self) -> Statement {
        Statement::new("exp3p", Origin::Published)
            .cites(sources::BANDIT_SURVEY)
            .of_learner("exp3p")
            .source("Partial monitoring and Hannan consistency")
            .given(
                "Bandit feedback. g̃ᵢ = ((1−ℓᵢ)·1{I=i} + β)/pᵢ and p = (1−γ)·softmax(ηG̃) + γ/N, with \
                 β = √(ln(N/δ)/(nN)), η = 0.95√((ln N)/(nN)) and γ = min(1, 1.05√(N(ln N)/n))",
            )
            .claims("With probability ≥ 1−δ, R ≤ 5.15√(nN ln(N/δ))")
            .note("Theorem 3.2 of the survey, with its constants. exp(β(Gᵢ − G̃ᵢ)) is a supermartingale, so no estimated gain falls far short.")
    }

    fn check<T: Real>(&self, contest: &Contest, judge: &mut Judge<T>) -> Result<(), Stop> {
        let game = Symbols::of(contest)?;
        let promise = promise(&game)?;
        let beta = Rational::ratio(1, 7);
        let mean = |loss: &Rational, p: &Rational| loss - Rational::one() - &beta / p;
        check_unbiased(&Estimator::Gain { beta: beta.clone() }, mean, contest, judge)?;
        Experiment::new(player::<T>, player::<f64>).judge(&game, promise, judge)
    }

    fn usual_cases(&self) -> usize {
        USUAL_CONTESTS
    }

    fn generate(&self, draw: &mut Draw) -> Contest {
        let size = draw.between(2..=3);
        let delta = Number::ratio(1, draw.pick(&[2, 4]));
        let losses = losses(draw, size, 3);
        let n = draw.between(250..=800);
        let opponent = opponent(draw, &losses, n);
        let method = simulation(draw, runs_for_tail(&delta));
        Contest::new(losses, opponent, n, method).with_delta(delta)
    }

    fn landmarks(&self) -> Vec<Contest> {
        let simulation = Method::Simulation { seed: 1, runs: 400 };
        [
            Contest::new(pennies(2), Opponent::Worst, 6, Method::Tree),
            Contest::new(one_good_action(5), Opponent::Cycle(vec![0]), 4_000, simulation),
            Contest::new(pennies(2), Opponent::AgainstFavourite(vec![0, 1]), 2_000, simulation),
        ]
        .map(|contest| contest.with_delta(Number::ratio(1, 20)))
        .into()
    }
}

pub(super) fn promise<T: Real>(game: &Symbols<T>) -> Result<Promise<T>, Stop> {
    game.require_tuning()?;
    let log = (game.size.clone() / game.delta()?).ln();
    Ok(Promise::Likely(T::ratio(515, 100) * (log * &game.n * &game.size).sqrt()))
}

pub(super) fn player<T: Real>(game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
    game.delta()?;
    Ok(Box::new(game.exp3(Exp3Form::Optimistic)?))
}

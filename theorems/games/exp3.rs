use super::prelude::*;

/// `exp3`
pub(super) struct Exp3Regret;

impl Claim for Exp3Regret {
    type Case = Contest;

    fn statement(&self) -> Statement {
        Statement::new("exp3", Origin::Published)
            .cites(sources::BANDIT_SURVEY)
            .of_learner("exp3")
            .source("Partial monitoring and Hannan consistency")
            .given("Bandit feedback. ℓ̃ᵢ = ℓᵢ·1{I=i}/pᵢ and p = softmax(−ηL̃), with any η > 0")
            .claims("max_i E R_i ≤ (ln N)/η + ηnN/2, which is √(2nN ln N) at η = √(2(ln N)/(nN))")
            .note("Theorem 3.1 of the survey, with its constants. The mix-loss lemma, with exp(−x) ≤ 1 − x + x²/2 and E Σ pᵢℓ̃ᵢ² ≤ N.")
    }

    fn check<T: Real>(&self, contest: &Contest, judge: &mut Judge<T>) -> Result<(), Stop> {
        let game = Symbols::of(contest)?;
        let promise = promise(&game)?;
        check_unbiased(&Estimator::Loss, |loss, _| loss.clone(), contest, judge)?;
        Experiment::new(player::<T>, player::<f64>).judge(&game, promise, judge)
    }

    fn usual_cases(&self) -> usize {
        USUAL_CONTESTS
    }

    fn generate(&self, draw: &mut Draw) -> Contest {
        let size = draw.pick(&[2, 2, 3]);
        let mut contest = short_contest(draw, size, 1);
        if draw.one_in(2) {
            contest.parameters.eta = Some(Number::ratio(draw.integer(1..=10), 10).into());
        }
        contest
    }

    fn landmarks(&self) -> Vec<Contest> {
        let simulation = Method::Simulation { seed: 1, runs: 3_000 };
        vec![
            Contest::new(pennies(2), Opponent::Worst, 9, Method::Tree),
            Contest::new(pennies(2), Opponent::AgainstFavourite(vec![0, 1]), 16, Method::Tree),
            Contest::new(one_good_action(5), Opponent::Cycle(vec![0]), 400, simulation),
        ]
    }
}

pub(super) fn promise<T: Real>(game: &Symbols<T>) -> Result<Promise<T>, Stop> {
    let n = &game.n;
    let size = &game.size;
    let lambda = game.lambda.clone();
    Ok(Promise::InTheMean(match game.eta()? {
        Some(eta) => lambda / &eta + eta * n * size / T::int(2),
        None => (T::int(2) * n * size * lambda).sqrt(),
    }))
}

pub(super) fn player<T: Real>(game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
    Ok(Box::new(game.exp3(Exp3Form::Losses)?))
}

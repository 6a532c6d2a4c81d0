use super::wrong::mutated;
use super::{programme, simulation, tree};
use crate::claim::{Claim, Comparison, Draw, Judge, Statement, Stop, at_most};
use crate::learner::Learner;
use crate::learner::games::{Estimator, Exp3, Exp3Form};
use crate::num::{Expr, Field, Number, Rational, Real};
use crate::setting::Value;
use crate::setting::games::{Contest, GameError, Method, Player};

/// The most estimates, over all draws and columns, whose means a case also checks in rationals.
const EXACT_ESTIMATES: f64 = 1e6;

/// A forecaster and a bound on its regret. [`OnContests`] makes it a [`Claim`].
pub(crate) trait Theorem: Send + Sync {
    /// Whether the forecaster sees every loss, so that its draws change nothing that it does.
    const IGNORES_DRAWS: bool = false;

    fn statement(&self) -> Statement;

    fn promise<T: Real>(&self, game: &Symbols<T>) -> Result<Promise<T>, Stop>;

    fn player<T: Real>(&self, game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop>;

    /// Steps of the proof that need no draws.
    fn steps<T: Real>(&self, _: &Contest, _: &mut Judge<T>) -> Result<(), Stop> {
        Ok(())
    }

    fn generate(&self, draw: &mut Draw) -> Contest;

    fn landmarks(&self) -> Vec<Contest>;
}

/// What a theorem says of the regret.
#[derive(Debug)]
pub(crate) enum Promise<T> {
    /// `max_i E R_i` is at most this.
    InTheMean(T),
    /// With probability at least `1−δ`, the final `R` is at most this.
    Likely(T),
    /// With probability at least `1−δ`, `R` is within the bound of every stage.
    LikelyThroughout(Vec<Stage<T>>),
}

/// Rounds, from 1, after each of which the regret has one bound.
#[derive(Clone, Debug)]
pub(crate) struct Stage<T> {
    pub(crate) first: usize,
    pub(crate) last: usize,
    pub(crate) bound: T,
}

impl<T: Field> Stage<T> {
    pub(super) fn has(&self, round: usize) -> bool {
        (self.first..=self.last).contains(&round)
    }

    pub(super) fn is_vacuous(&self) -> bool {
        !(T::count(self.last) - &self.bound).is_positive()
    }
}

impl From<GameError> for Stop {
    fn from(cause: GameError) -> Self {
        Self::NotApplicable(cause.to_string())
    }
}

/// A contest's quantities, under the names that the theorems give them.
pub(crate) struct Symbols<'a, T> {
    pub(crate) contest: &'a Contest,
    pub(crate) n: T,
    /// `N`
    pub(crate) size: T,
    /// `ln N`
    pub(crate) lambda: T,
}

impl<'a, T: Real> Symbols<'a, T> {
    pub(crate) fn new(contest: &'a Contest) -> Self {
        let size = T::count(contest.actions());
        Self { contest, n: T::count(contest.horizon), lambda: size.ln(), size }
    }

    pub(crate) fn delta(&self) -> Result<T, Stop> {
        confidence(self.contest.parameters.delta.as_ref()).map(T::of)
    }

    /// `η`, if it was given.
    pub(crate) fn eta(&self) -> Result<Option<T>, Stop> {
        self.positive(self.contest.parameters.eta.as_ref(), "η must be positive")
    }

    /// `γ`, if it was given.
    pub(crate) fn gamma(&self) -> Result<Option<T>, Stop> {
        let range = "γ must lie in (0,1]";
        let gamma = self.positive(self.contest.parameters.gamma.as_ref(), range)?;
        Stop::unless(gamma.as_ref().map_or(Some(true), |gamma| gamma.at_most(&T::one())), range)?;
        Ok(gamma)
    }

    /// The registered learner of this form, with the parameters that were given, or else its own.
    pub(crate) fn exp3(&self, form: Exp3Form) -> Result<Exp3<T>, Stop> {
        self.eta().and(self.gamma())?;
        let (learner, given) = (Learner::new(form), &self.contest.parameters);
        let mut setup = learner.setup(self.contest.actions());
        let formula =
            |formula: &Option<Expr>| formula.as_ref().map(|it| Value::Text(it.to_string()));
        let delta = given.delta.clone().map(Value::Number);
        for (name, value) in
            [("eta", formula(&given.eta)), ("gamma", formula(&given.gamma)), ("delta", delta)]
        {
            setup.parameters.extend(value.map(|value| (name.to_owned(), value)));
        }
        setup.horizon = Some(self.contest.horizon);
        Ok(form.player(&learner.with_defaults(&setup))?)
    }

    pub(crate) fn require_tuning(&self) -> Result<(), Stop> {
        let given = &self.contest.parameters;
        Stop::unless(given.eta.is_none() && given.gamma.is_none(), "it needs its own η and γ")
    }

    /// The one budget `m`.
    pub(crate) fn budget(&self) -> Result<usize, Stop> {
        match self.contest.parameters.budgets[..] {
            [budget] if (1..=self.contest.horizon).contains(&budget) => Ok(budget),
            _ => {
                Err(Stop::NotApplicable("the budget must be from 1 to the number of rounds".into()))
            }
        }
    }

    fn positive(&self, formula: Option<&Expr>, range: &str) -> Result<Option<T>, Stop> {
        let Some(formula) = formula else { return Ok(None) };
        let lookup = |name: &str| match name {
            "n" => Some(self.n.clone()),
            "N" => Some(self.size.clone()),
            _ => None,
        };
        let value =
            formula.evaluate(&lookup).map_err(|why| Stop::NotApplicable(why.to_string()))?;
        Stop::unless(value.approx().is_finite(), range)?;
        Stop::unless(value.sign().map(std::cmp::Ordering::is_gt), range)?;
        Ok(Some(value))
    }
}

/// The given `δ`, if it lies in (0,1).
pub(crate) fn confidence(delta: Option<&Number>) -> Result<&Number, Stop> {
    let proper = delta.filter(|&delta| Number::ZERO < *delta && *delta < Number::ONE);
    proper.ok_or_else(|| Stop::NotApplicable("it needs a δ in (0,1)".into()))
}

/// `1{value > bound}`, and all of [0,1] where the arithmetic cannot tell.
pub(crate) fn failure<T: Real>(value: &T, bound: &T) -> T {
    value.at_most(bound).map_or_else(|| T::zero().hull(&T::one()), |holds| T::int((!holds).into()))
}

/// `probability ≤ δ`, for the failure of a bound that may be no better than the trivial one.
pub(crate) fn tail_at_most<T: Field>(
    label: &'static str,
    probability: T,
    delta: &Number,
    is_vacuous: bool,
) -> Comparison<T> {
    at_most(label, probability, T::of(delta)).vacuous_if(is_vacuous)
}

/// Checks in rationals that in every column the estimates have the mean `expected(ℓ_i, p_i)`.
pub(crate) fn check_unbiased<T: Field>(
    estimator: &Estimator<Rational>,
    expected: impl Fn(&Rational, &Rational) -> Rational,
    contest: &Contest,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let size = contest.actions() as i64;
    let p: Vec<_> = (1..=size).map(|i| Rational::ratio(2 * i, size * (size + 1))).collect();
    let signals = contest.signals.as_ref().filter(|_| matches!(estimator, Estimator::Linear(_)));
    let signals = signals.unwrap_or(&contest.losses).columns_in();
    let is_unbiased = |(losses, signals): (&Vec<Rational>, &Vec<Rational>)| {
        let means = losses.iter().zip(&p).map(|(loss, p)| expected(loss, p));
        means.eq(estimator.mean(&p, signals))
    };
    let columns = contest.losses.columns_in();
    judge.check_that(
        "the estimates have the stated mean",
        columns.iter().zip(&signals).all(is_unbiased),
    )
}

/// A [`Theorem`] as a [`Claim`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct OnContests<H>(pub(crate) H);

impl<H: Theorem> Claim for OnContests<H> {
    type Case = Contest;

    fn statement(&self) -> Statement {
        self.0.statement()
    }

    fn generate(&self, draw: &mut Draw) -> Contest {
        self.0.generate(draw)
    }

    fn landmarks(&self) -> Vec<Contest> {
        self.0.landmarks()
    }

    fn usual_cases(&self) -> usize {
        30
    }

    fn check<T: Real>(&self, contest: &Contest, judge: &mut Judge<T>) -> Result<(), Stop> {
        let forecaster = Forecaster {
            exact: &|game| self.0.player(game),
            simulated: &|game| self.0.player(game),
            ignores_draws: H::IGNORES_DRAWS,
        };
        let steps = &|judge: &mut Judge<T>| self.0.steps(contest, judge);
        check(contest, &|game| self.0.promise(game), steps, &forecaster, judge)
    }
}

/// Makes a `V` from a contest's quantities.
type Made<'a, T, V> = &'a dyn Fn(&Symbols<T>) -> Result<V, Stop>;
type Start<'a, T> = Made<'a, T, Box<dyn Player<T>>>;

/// A theorem's forecaster without its type, so that the methods are compiled once for all theorems.
struct Forecaster<'a, T> {
    exact: Start<'a, T>,
    simulated: Start<'a, f64>,
    ignores_draws: bool,
}

fn check<T: Real>(
    contest: &Contest,
    promise: Made<'_, T, Promise<T>>,
    steps: &dyn Fn(&mut Judge<T>) -> Result<(), Stop>,
    forecaster: &Forecaster<T>,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    Stop::unless(contest.actions() >= 2, "it needs two actions or more")?;
    Stop::unless(contest.losses.is_in_unit_range(), "the losses lie outside [0,1]")?;
    let (game, last) = (Symbols::<T>::new(contest), contest.horizon);
    let promise = promise(&game)?;
    let estimates = (contest.actions() as f64).square() * contest.losses.outcomes() as f64;
    if judge.wants_steps() && estimates <= EXACT_ESTIMATES {
        steps(judge)?;
    }
    let wrong = judge.wrong_learner();
    let forecaster = Forecaster {
        exact: &|game| Ok(mutated((forecaster.exact)(game)?, wrong)),
        simulated: &|game| Ok(mutated((forecaster.simulated)(game)?, wrong)),
        ..*forecaster
    };
    match promise {
        Promise::InTheMean(bound) => forecaster.check_mean(&game, bound, judge),
        Promise::Likely(bound) => {
            forecaster.check_tail(&game, &[Stage { first: last, last, bound }], judge)
        }
        Promise::LikelyThroughout(stages) => forecaster.check_tail(&game, &stages, judge),
    }
}

impl<T: Real> Forecaster<'_, T> {
    fn check_mean(&self, game: &Symbols<T>, bound: T, judge: &mut Judge<T>) -> Result<(), Stop> {
        let (contest, trivial) = (game.contest, game.n.clone());
        match contest.method {
            Method::Tree => {
                let mean = tree::mean_regret(contest, &*(self.exact)(game)?)?;
                let label = "max_i E R_i ≤ bound (probability tree)";
                judge.check(at_most(label, mean, bound).vacuous_from(trivial))
            }
            Method::Programme => Err(no_programme()),
            Method::Simulation { seed, runs } => {
                let player = (self.simulated)(&Symbols::new(contest))?;
                let mean = simulation::mean_regret(contest, &*player, seed, runs);
                let label = "max_i E R_i ≤ bound (confidence limits of a simulation)";
                let is_vacuous = !(trivial - &bound).is_positive();
                mean.judge(label, bound, is_vacuous, judge)
            }
        }
    }

    fn check_tail(
        &self,
        game: &Symbols<T>,
        stages: &[Stage<T>],
        judge: &mut Judge<T>,
    ) -> Result<(), Stop> {
        let (contest, is_vacuous) = (game.contest, stages.iter().all(Stage::is_vacuous));
        let delta = confidence(contest.parameters.delta.as_ref())?;
        let (label, probability) = match (contest.method, stages) {
            (Method::Tree, _) => (
                "P(R > bound) ≤ δ (probability tree)",
                tree::failure_probability(contest, &*(self.exact)(game)?, stages)?,
            ),
            (Method::Programme, [end]) if self.ignores_draws => (
                "P(R > bound) ≤ δ (dynamic programme)",
                programme::failure_probability(contest, (self.exact)(game)?, &end.bound)?,
            ),
            (Method::Simulation { seed, runs }, [.., end]) => {
                let player = (self.simulated)(&Symbols::new(contest))?;
                let regrets = simulation::regrets(contest, &*player, stages, seed, runs);
                let label = "(1−δ)-quantile of R ≤ bound (confidence limits of a simulation)";
                let quantile = super::Limits::of_quantile(regrets, delta)?;
                return quantile.judge(label, end.bound.clone(), is_vacuous, judge);
            }
            _ => return Err(no_programme()),
        };
        judge.check(tail_at_most(label, probability, delta, is_vacuous))
    }
}

fn no_programme() -> Stop {
    Stop::NotApplicable("a dynamic programme needs a forecaster that sees every loss".into())
}

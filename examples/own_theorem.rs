//! Hunts for the worst case of your own forecaster against your own bound.
//!
//! Following the leader has no regret bound, and the search finds a counterexample at once.
//! Against Hedge the same conjecture survives, which proves nothing but shows how tight it is.

use regretcheck::adversary::experts::Generator;
use regretcheck::claim::experts::{OnRuns, Predicate, Theorem, judge_forecaster};
use regretcheck::claim::{Claim, Draw, Judge, Origin, Statement, Stop};
use regretcheck::engine::hunt::{Hunt, hunt};
use regretcheck::learner::Fault;
use regretcheck::learner::experts::{Forecaster, Tuning};
use regretcheck::num::{Field, Real};
use regretcheck::setting::experts::{Algorithm, Ledger, Play, Rate, Sequence, Weights};

/// The theorem: R ≤ 2√(t ln N) after every round t.
struct RootRegret;

impl Theorem for RootRegret {
    fn statement(&self) -> Statement {
        Statement::new("root-regret", Origin::Conjecture).claims("R ≤ 2√(t ln N)")
    }

    fn generator(&self) -> Generator {
        Generator::new(|_| Algorithm::Hedge(Rate::Anytime))
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        run.require_hedge(Rate::Anytime, "it speaks of the anytime rate")?;
        let lambda = run.lambda.clone();
        Ok(Predicate::<T>::new(move |step, judge| {
            let bound = T::int(2) * (step.t() * &lambda).sqrt();
            judge.check(step.regret_at_most("R ≤ 2√(t ln N)", bound))
        }))
    }
}

/// The learner: equal weights on the experts with the least loss so far.
struct FollowTheLeader;

impl<T: Field> Forecaster<T> for FollowTheLeader {
    fn play(&self, past: &Ledger<T>, advice: Option<&[T]>) -> Result<Play<T>, Fault> {
        let weight = |lag: &T| lag.sign().map(|sign| T::int(sign.is_eq().into()));
        let weights = past.relative_regrets().iter().map(weight).collect::<Option<_>>();
        // An interval may not know who leads. The ladder then tries again in exact numbers.
        let weights = weights.ok_or(Fault::Undecided("cannot tell who leads".to_owned()))?;
        Ok(Play::average(Weights::new(weights), advice))
    }
}

/// The claim: that learner meets that theorem.
impl Claim for FollowTheLeader {
    type Case = Sequence;

    fn statement(&self) -> Statement {
        RootRegret.statement()
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        RootRegret.generator().generate(draw)
    }

    fn check<T: Real>(&self, case: &Sequence, judge: &mut Judge<T>) -> Result<(), Stop> {
        judge_forecaster(&RootRegret, self, case, judge)
    }
}

fn main() -> Result<(), Fault> {
    let plan = Hunt::new(0).cases(2_000).rounds(1_000);
    let leader = hunt(&FollowTheLeader, &plan, &())?;
    println!("Following the leader: {}\n{}", leader.check.verdict, leader.witness);
    let hedge = hunt(&OnRuns(RootRegret), &plan, &())?;
    println!("Hedge: {}, with a ratio of up to {:.3}", hedge.check.verdict, hedge.check.ratio);
    Ok(())
}

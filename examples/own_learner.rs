//! A learner with state and a theorem about it, both written outside the library.
//!
//! The same jobs as on the command line then run it, attack its theorem, and test a program against
//! it. No tolerance is written here: the learner's own code gives it.

use regretcheck::claim::game::{Monitor, Registered, Theorem, monitor};
use regretcheck::claim::{Origin, Statement, Stop, at_most};
use regretcheck::io::Source;
use regretcheck::job::Job;
use regretcheck::learner::{
    Declaration, Definition, ExpertLearner, Fault, Learner, Parameter, State, Step, experts,
};
use regretcheck::num::Real;
use regretcheck::oracle::{Feedback, Play, Start, Subject, TestPlan, conform};
use regretcheck::setting::experts::{Ledger, Loss, Weights};
use regretcheck::setting::{Set, Setting, Setup, Values};

/// Hedge that counts the last losses twice, as a guess at the next ones.
struct Optimist;

#[derive(Clone)]
struct Playing<T> {
    eta: T,
    last: Vec<T>,
}

impl Definition for Optimist {
    fn declaration(&self) -> Declaration {
        Declaration::new("optimist", Setting::Experts, "Hedge with the last losses as a hint")
            .parameter(Parameter::new("eta", Set::above(0)).default("1/2"))
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        let (eta, last) = (setup.value("eta")?, vec![T::zero(); setup.size]);
        Ok(State::Experts(Box::new(Playing { eta, last })))
    }
}

impl<T: Real> ExpertLearner<T> for Playing<T> {
    fn play(&mut self, past: &Ledger<T>, _: Option<&[T]>) -> Result<Weights<T>, Fault> {
        let pairs = past.expert_losses().iter().zip(&self.last);
        let gains: Vec<T> = pairs.map(|(total, last)| -(total.clone() + last)).collect();
        Ok(Weights::new(T::relative_exps(&gains, &self.eta)))
    }

    fn update(&mut self, step: &experts::Step<'_, T>) -> Result<(), Fault> {
        self.last.clone_from(&step.fed.losses.experts);
        Ok(())
    }
}

/// R ≤ (ln N)/η + ηt/c. It is true for c = 2, since a hint's errors span a range of at most 2.
struct Bound(i64);

impl Theorem for Bound {
    fn statement(&self) -> Statement {
        Statement::new("optimist-regret", Origin::Conjecture).claims("R ≤ (ln N)/η + ηt/c")
    }

    fn monitor<T: Real>(&self, setup: &Setup, _: &Values) -> Result<Box<dyn Monitor<T>>, Stop> {
        Stop::unless(setup.expert_loss().facts().is_bounded, "the loss must lie in [0,1]")?;
        let eta: T = setup.value("eta").map_err(Stop::NotApplicable)?;
        let (start, slope) = (T::count(setup.size).ln() / &eta, eta / T::int(self.0));
        Ok(monitor(move |step: &Step<'_, T>, judge| {
            let regret = step.regret().ok_or(Stop::OtherLearner("it speaks of a regret"))?;
            let bound = T::count(step.round()) * &slope + &start;
            judge.check(at_most("R ≤ (ln N)/η + ηt/c", regret, bound))
        }))
    }
}

/// A program in plain floats, whose hint has this weight. The right one is 1.
struct Program {
    hint: f64,
    eta: f64,
    totals: Vec<f64>,
    last: Vec<f64>,
}

impl Subject for Program {
    fn start(&mut self, start: &Start) -> bool {
        self.eta = start.eta.unwrap_or(0.5);
        (self.totals, self.last) = (vec![0.0; start.size], vec![0.0; start.size]);
        start.loss == Some(Loss::Linear)
    }

    fn predict(&mut self, _: &[f64]) -> Play {
        let guesses = self.totals.iter().zip(&self.last).map(|(sum, last)| sum + self.hint * last);
        let least = guesses.clone().fold(f64::INFINITY, f64::min);
        let weights = guesses.map(|guess| f64::exp(self.eta * (least - guess)));
        let total: f64 = weights.clone().sum();
        Play::weights(weights.map(|weight| weight / total).collect())
    }

    fn update(&mut self, feedback: &Feedback) {
        if let Feedback::Losses(losses) = feedback {
            self.totals.iter_mut().zip(losses).for_each(|(total, loss)| *total += loss);
            self.last.clone_from(losses);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let claiming = |c| Registered::new(Learner::new(Optimist)).claiming(Bound(c));

    let table = Source::from_reader("losses", "a,b\n0,1\n1,0\n0,1\n".as_bytes())?;
    let job = Job::new(["run", "optimist", "losses", "--loss=linear"])?;
    let run = job.with_learner(claiming(2)).with_table(table).execute(&())?;
    println!("{}", run.text());
    assert!(run.passed());

    // Hedge's own constant, 8, is too good for a hint that can be wrong in every round.
    for (c, is_true) in [(2, true), (8, false)] {
        let job = Job::new(["hunt", "optimist", "--cases=1000", "--rounds=200", "--json"])?;
        let hunt = job.with_learner(claiming(c)).execute(&())?;
        println!("{}", hunt.text());
        assert_eq!(hunt.passed(), is_true);
    }

    let mut plan = TestPlan::from(claiming(2));
    plan.quick = true;
    for hint in [1.0, 0.999] {
        let report = conform(&plan, || Program { hint, eta: 0.0, totals: vec![], last: vec![] })?;
        println!("{report}\n");
        assert_eq!(report.conforms, hint == 1.0);
    }
    Ok(())
}

#[test]
fn it_runs_as_described() {
    main().unwrap();
}

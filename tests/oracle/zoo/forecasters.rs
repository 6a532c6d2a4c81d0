use regretcheck::oracle::{Algorithm, Feedback, Play, Schedule, Start};
use regretcheck::setting::experts::Loss;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Totals,
    LogWeights,
    NormalisedLogs,
    Regrets,
    Gains,
    Base,
    /// Sums run backwards, the square is expanded, and the last weight is 1 less the others.
    Rearranged,

    RateOffByAMillionth,
    HalfRate,
    FixedRate,
    DecayingRate,
    Linearised,
    WrongSign,
    StartsAtOne,
    Multiplies,
    NeverShifts,
    FloorOnState,
    FloorOnOutput,
    ClampsExponent,
    AddsEpsilon,
    ClipsLosses,
    ClipsPrediction,
    Forgets,
    RestartsAt10000,
    DropsExpertsPast1024,
    KeepsState,
    RoundsOutput,
    SecretlySingle,
    SkipsUnanimous,
    Panics,
    ExponentP,
    RegretMatchingPlus,
    KeepsLastWeights,
    Threshold,
    Unnormalised,
    Averages,
}

use Way::*;

struct Forecaster<F> {
    way: Way,
    start: Option<Start>,
    /// Each expert's total loss, log-weight, weight or regret, as the way has it.
    state: Vec<F>,
    own_total: F,
    t: usize,
    x: Vec<F>,
    weights: Vec<F>,
    prediction: F,
}

impl<F: Real> Forecaster<F> {
    fn run(&self) -> &Start {
        self.start.as_ref().unwrap()
    }

    fn eta(&self) -> F {
        let lambda = of::<F>(self.run().size as f64).ln();
        let best = -largest(&mapped(&self.state, F::neg));
        let eta = match self.run().schedule {
            Some(Schedule::Anytime) => (of::<F>(8.0) * lambda / of(self.t as f64 + 1.0)).sqrt(),
            Some(_) => (lambda / best).sqrt().min(F::one()),
            None => of(self.run().eta.unwrap_or(1.0)),
        };
        match self.way {
            RateOffByAMillionth => eta * of(1.0 + 1e-6),
            HalfRate => eta / of(2.0),
            FixedRate => of(0.5),
            DecayingRate => eta / of((self.t as f64 + 1.0).sqrt()),
            WrongSign => -eta,
            _ => eta,
        }
    }

    fn loss(&self, p: F, y: F) -> F {
        let (one, two) = (F::one(), of::<F>(2.0));
        let term = |y: F, p: F| if y.is_zero() { y } else { y * (y / p).ln() };
        match (self.run().loss.unwrap(), self.way) {
            (Loss::Linear, _) => p,
            (Loss::Square, Linearised) => two * (self.prediction - y) * p,
            (Loss::Square, Rearranged) if self.run().p.is_none() => p * p - two * p * y + y * y,
            (Loss::Square, _) => (p - y) * (p - y),
            (Loss::Absolute, ClipsLosses) => (p - y).abs().min(one),
            (Loss::Absolute, _) => (p - y).abs(),
            (_, LogWeights | Rearranged) => -y * p.ln() - (one - y) * (one - p).ln(),
            _ => term(y, p) + term(one - y, one - p),
        }
    }

    fn exponential(&self) -> Vec<F> {
        let (eta, state) = (self.eta(), &self.state);
        let best = -largest(&mapped(state, F::neg));
        let shifted = || mapped(state, |total| (eta * (best - total)).exp());
        match self.way {
            LogWeights => softmax(state),
            NormalisedLogs => mapped(state, F::exp),
            Regrets | Gains => softmax(&mapped(state, |value| eta * value)),
            Base => normalised(&mapped(state, |total| (-eta).exp().powf(total - best))),
            Multiplies | FloorOnState => normalised(state),
            NeverShifts => normalised(&mapped(state, |total| (-eta * total).exp())),
            FloorOnOutput => mapped(&normalised(&shifted()), |weight| weight.max(of(1e-12))),
            AddsEpsilon => {
                mapped(&shifted(), |w| w / (shifted().into_iter().sum::<F>() + of(1e-12)))
            }
            _ => softmax(&mapped(state, |total| -eta * total)),
        }
    }

    fn polynomial(&self, p: F) -> Vec<F> {
        let regrets = match self.way {
            Regrets | RegretMatchingPlus => self.state.clone(),
            _ => mapped(&self.state, |total| self.own_total - total),
        };
        let (top, exponent) =
            (largest(&regrets), if self.way == ExponentP { p } else { p - F::one() });
        let unit = if self.way == Regrets { top } else { F::one() };
        let powers = mapped(&regrets, |regret| (regret.max(F::zero()) / unit).powf(exponent));
        let least = if self.way == Threshold { of(1e-12) } else { F::zero() };
        match top > F::zero() && powers.iter().copied().sum::<F>() > least {
            true if self.way == Unnormalised => powers,
            true => normalised(&powers),
            false if self.way == KeepsLastWeights && self.t > 0 => self.weights.clone(),
            false => normalised(&vec![F::one(); regrets.len()]),
        }
    }

    fn greedy(&self) -> F {
        let eta = self.eta();
        let [g0, g1] = [F::zero(), F::one()].map(|y| {
            let steps = mapped(&self.x, |x| -eta * self.loss(x, y));
            let after: Vec<F> = self.state.iter().zip(&steps).map(|(a, b)| *a + *b).collect();
            match self.way {
                LogWeights => (log_sum_exp(&self.state) - log_sum_exp(&after)) / eta,
                _ => -dot(&self.weights, &mapped(&steps, F::exp)).ln() / eta,
            }
        });
        match self.run().loss {
            Some(Loss::Square) => (F::one() + g0 - g1) / of(2.0),
            _ => (-g1).exp() / ((-g0).exp() + (-g1).exp()),
        }
    }
}

impl<F: Real> Subject for Forecaster<F> {
    fn precision(&self) -> Precision {
        if self.way == SecretlySingle { Precision::F64 } else { precision::<F>() }
    }

    fn start(&mut self, start: &Start) -> bool {
        let initial = match self.way {
            Multiplies | FloorOnState => F::one(),
            NormalisedLogs => -of::<F>(start.size as f64).ln(),
            _ => F::zero(),
        };
        if self.way != KeepsState || self.state.len() != start.size {
            self.state = vec![initial; start.size];
        }
        (self.start, self.t, self.own_total) = (Some(start.clone()), 0, F::zero());
        self.way != Linearised || start.loss == Some(Loss::Square)
    }

    fn predict(&mut self, x: &[f64]) -> Play {
        assert!(self.way != Panics || x.iter().all(|x| *x >= 0.0), "negative advice");
        self.x = lifted(x);
        self.weights = self.run().p.map_or_else(|| self.exponential(), |p| self.polynomial(of(p)));
        match self.way {
            StartsAtOne if self.t == 0 => self.weights.fill(F::one()),
            DropsExpertsPast1024 if self.weights.len() > 1024 => {
                self.weights[1024..].fill(F::zero());
                self.weights = normalised(&self.weights);
            }
            Rearranged if x.is_empty() => {
                let (last, others) = self.weights.split_last_mut().unwrap();
                *last = F::one() - others.iter().copied().sum();
            }
            _ => {}
        }
        if x.is_empty() {
            return Play::weights(doubles(&self.weights));
        }
        let products = self.weights.iter().zip(&self.x).map(|(w, x)| *w * *x);
        self.prediction = match self.way {
            _ if self.run().algorithm == Algorithm::Greedy && self.way != Averages => self.greedy(),
            Rearranged => products.rev().sum(),
            ClipsPrediction => products.sum::<F>().max(F::zero()).min(F::one()),
            RoundsOutput => (products.sum::<F>() * of(1e10)).round() / of(1e10),
            _ => products.sum(),
        };
        let mut play = Play::prediction(self.prediction.to_f64().unwrap());
        play.weights = (self.way == Regrets).then(|| doubles(&self.weights));
        play
    }

    fn update(&mut self, feedback: &Feedback) {
        let (own, losses) = match feedback {
            Feedback::Losses(losses) => (dot(&self.weights, &lifted(losses)), lifted(losses)),
            Feedback::Outcome(y) => {
                (self.loss(self.prediction, of(*y)), mapped(&self.x, |x| self.loss(x, of(*y))))
            }
            _ => unreachable!(),
        };
        let (eta, way) = (self.eta(), self.way);
        let is_skipped = way == SkipsUnanimous && losses.iter().all(|loss| *loss == losses[0]);
        self.t += 1;
        self.own_total = self.own_total + if is_skipped { F::zero() } else { own };
        for (value, loss) in self.state.iter_mut().zip(losses) {
            *value = match way {
                LogWeights | NormalisedLogs => *value - eta * loss,
                Regrets => *value + (own - loss),
                RegretMatchingPlus => (*value + own - loss).max(F::zero()),
                Gains => *value + (F::one() - loss),
                Multiplies | FloorOnState => *value * (-eta * loss).exp(),
                Forgets => *value * of(1.0 - 1e-7) + loss,
                RestartsAt10000 if self.t == 10_000 => F::zero(),
                _ => *value + loss,
            };
        }
        let (state, best) = (&self.state, -largest(&mapped(&self.state, F::neg)));
        self.state = match way {
            NormalisedLogs => {
                // Shifting first keeps the digits of ln N when the exponents are huge.
                let shifted = mapped(state, |value| value - largest(state));
                let total = log_sum_exp(&shifted);
                mapped(&shifted, |value| value - total)
            }
            Multiplies => normalised(state),
            FloorOnState => mapped(&normalised(state), |weight| weight.max(of(1e-12))),
            ClampsExponent => mapped(state, |total| total.min(best + of::<F>(700.0) / eta)),
            _ => return,
        };
    }
}

fn animal<F: Real>(plan: impl Into<TestPlan>, way: Way) -> Animal {
    Animal::new(plan, format!("{way:?}"), move || Forecaster::<F> {
        way,
        start: None,
        state: Vec::new(),
        own_total: F::zero(),
        t: 0,
        x: Vec::new(),
        weights: Vec::new(),
        prediction: F::zero(),
    })
}

pub fn correct() -> Vec<Animal> {
    let mut all = Vec::new();
    for (algorithm, ways) in [
        (
            Algorithm::Hedge,
            &[Totals, LogWeights, NormalisedLogs, Regrets, Gains, Base, Rearranged][..],
        ),
        (Algorithm::Polynomial, &[Totals, Regrets, Rearranged]),
        (Algorithm::Greedy, &[Totals, LogWeights]),
    ] {
        all.extend(
            ways.iter()
                .flat_map(|way| [animal::<f64>(algorithm, *way), animal::<f32>(algorithm, *way)]),
        );
    }
    for schedule in [Schedule::Anytime, Schedule::SmallLoss] {
        let mut plan = TestPlan::from(Algorithm::Hedge);
        plan.schedule = Some(schedule);
        all.push(animal::<f64>(plan, Totals));
    }
    all
}

pub fn faulty() -> Vec<Animal> {
    #[rustfmt::skip]
    let hedge = [
        RateOffByAMillionth, HalfRate, FixedRate, DecayingRate, Linearised, WrongSign, StartsAtOne,
        Multiplies, NeverShifts, FloorOnState, FloorOnOutput, ClampsExponent, AddsEpsilon, ClipsLosses,
        ClipsPrediction, Forgets, RestartsAt10000, DropsExpertsPast1024, KeepsState, RoundsOutput, Panics,
    ];
    let polynomial =
        [ExponentP, RegretMatchingPlus, KeepsLastWeights, Threshold, Unnormalised, SkipsUnanimous];
    let doubles = (hedge.map(|way| (Algorithm::Hedge, way)).into_iter())
        .chain(polynomial.map(|way| (Algorithm::Polynomial, way)))
        .chain([Averages, Multiplies, RateOffByAMillionth].map(|way| (Algorithm::Greedy, way)));
    let singles =
        [SecretlySingle, HalfRate, Multiplies].map(|way| animal::<f32>(Algorithm::Hedge, way));
    doubles.map(|(algorithm, way)| animal::<f64>(algorithm, way)).chain(singles).collect()
}

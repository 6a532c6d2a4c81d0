use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use regretcheck::oracle::{Algorithm, Feedback, Play, Start};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Estimates,
    NormalisedLogs,
    /// Adds 1 to every estimated gain.
    Shifted,
    Draws,
    /// Seeds its generator anew at every start.
    DrawsAlike,

    RateOffByAMillionth,
    NoImportance,
    ExploresOneArm,
    Swapped,
    NoOptimism,
    LossForGain,
    DividesBeforeMixing,
    AddsEpsilon,
    CapsEstimates,
    Multiplies,
    NeverShifts,
    DrawsTheLikeliest,
    DrawsWithoutExploring,
    DrawsSkewed,
    DrawsOneNumber,
    DrawsFromLastRound,
}

use Way::*;

struct Bandit<F> {
    way: Way,
    is_on_losses: bool,
    eta: F,
    gamma: F,
    beta: F,
    state: Vec<F>,
    unmixed: Vec<F>,
    weights: Vec<F>,
    random: ChaCha8Rng,
}

impl<F: Real> Bandit<F> {
    fn draw(&mut self, last: &[F]) -> Option<usize> {
        let (uniform, weights): (f64, _) = (self.random.random(), doubles(&self.weights));
        let (mut rest, weights) = match self.way {
            Draws | DrawsAlike => (uniform, weights),
            DrawsWithoutExploring => (uniform, doubles(&self.unmixed)),
            DrawsSkewed => (uniform.powf(1.5), weights),
            DrawsOneNumber => (0.6, weights),
            DrawsFromLastRound if last.len() == weights.len() => (uniform, doubles(last)),
            DrawsFromLastRound => (uniform, weights),
            DrawsTheLikeliest => {
                return weights.iter().position(|weight| *weight == largest(&weights));
            }
            _ => return None,
        };
        rest *= weights.iter().sum::<f64>();
        weights.iter().position(|weight| {
            rest -= weight;
            rest < 0.0
        })
    }
}

impl<F: Real> Subject for Bandit<F> {
    fn precision(&self) -> Precision {
        precision::<F>()
    }

    fn start(&mut self, start: &Start) -> bool {
        let [eta, gamma, beta] =
            [start.eta, start.gamma, start.beta].map(|value| of::<F>(value.unwrap_or(0.0)));
        let eta = if start.algorithm == Algorithm::Exp3Auer {
            gamma / of(start.size as f64)
        } else {
            eta
        };
        (self.eta, self.gamma, self.beta) = match self.way {
            RateOffByAMillionth => (eta * of(1.0 + 1e-6), gamma, beta),
            Swapped => (gamma, eta, beta),
            NoOptimism => (eta, gamma, F::zero()),
            _ => (eta, gamma, beta),
        };
        self.weights.clear();
        self.is_on_losses = start.algorithm == Algorithm::Exp3;
        self.state = vec![of(f64::from(self.way == Multiplies)); start.size];
        if self.way == DrawsAlike {
            self.random = ChaCha8Rng::seed_from_u64(7);
        }
        true
    }

    fn predict(&mut self, _: &[f64]) -> Play {
        let (eta, gamma, last) = (self.eta, self.gamma, self.weights.clone());
        self.unmixed = match self.way {
            NormalisedLogs => softmax(&self.state),
            Multiplies => normalised(&self.state),
            NeverShifts => normalised(&mapped(&self.state, |total| (eta * total).exp())),
            _ => softmax(&mapped(&self.state, |total| eta * total)),
        };
        let share = if self.way == ExploresOneArm {
            F::zero()
        } else {
            gamma / of(self.state.len() as f64)
        };
        self.weights = mapped(&self.unmixed, |weight| (F::one() - gamma) * weight + share);
        if self.way == ExploresOneArm {
            self.weights[0] = self.weights[0] + gamma;
        }
        let mut play = Play::weights(doubles(&self.weights));
        play.action = self.draw(&last);
        play
    }

    fn update(&mut self, feedback: &Feedback) {
        let Feedback::Bandit { action, loss } = *feedback else { unreachable!() };
        let seen = match (self.way, self.is_on_losses) {
            (LossForGain, _) => of(loss),
            (_, true) => -of::<F>(loss),
            (_, false) => F::one() - of(loss),
        };
        for (i, value) in self.state.iter_mut().enumerate() {
            let gain = self.beta + if i == action { seen } else { F::zero() };
            let estimate = match self.way {
                _ if gain.is_zero() => gain,
                NoImportance => gain,
                DividesBeforeMixing => gain / self.unmixed[i],
                AddsEpsilon => gain / (self.weights[i] + of(1e-12)),
                CapsEstimates => gain / self.weights[i].max(of(1e-6)),
                _ => gain / self.weights[i],
            };
            *value = match self.way {
                NormalisedLogs => *value + self.eta * estimate,
                Shifted => *value + (F::one() + estimate),
                Multiplies => *value * (self.eta * estimate).exp(),
                _ => *value + estimate,
            };
        }
        if self.way == NormalisedLogs {
            let total = log_sum_exp(&self.state);
            self.state = mapped(&self.state, |value| value - total);
        } else if self.way == Multiplies {
            self.state = normalised(&self.state);
        }
    }
}

fn animal<F: Real>(algorithm: Algorithm, way: Way) -> Animal {
    Animal::new(algorithm, format!("{way:?}"), move || Bandit::<F> {
        way,
        is_on_losses: false,
        eta: F::zero(),
        gamma: F::zero(),
        beta: F::zero(),
        state: Vec::new(),
        unmixed: Vec::new(),
        weights: Vec::new(),
        random: ChaCha8Rng::seed_from_u64(1),
    })
}

pub fn correct() -> Vec<Animal> {
    let mut all = Vec::new();
    for algorithm in [Algorithm::Exp3, Algorithm::Exp3Auer, Algorithm::Exp3P] {
        all.extend(
            [Estimates, NormalisedLogs, Shifted, Draws, DrawsAlike]
                .map(|way| animal::<f64>(algorithm, way)),
        );
        all.extend([NormalisedLogs, Shifted, Draws].map(|way| animal::<f32>(algorithm, way)));
    }
    all
}

pub fn faulty() -> Vec<Animal> {
    #[rustfmt::skip]
    let ways: [(_, &[Way]); 3] = [
        (Algorithm::Exp3, &[
            RateOffByAMillionth, NoImportance, AddsEpsilon, CapsEstimates, Multiplies, NeverShifts,
            DrawsTheLikeliest, DrawsSkewed, DrawsOneNumber,
        ]),
        (Algorithm::Exp3Auer, &[
            ExploresOneArm, LossForGain, DividesBeforeMixing, Multiplies, NeverShifts,
            DrawsWithoutExploring, DrawsFromLastRound,
        ]),
        (Algorithm::Exp3P, &[Swapped, NoOptimism, Multiplies]),
    ];
    ways.into_iter()
        .flat_map(|(algorithm, ways)| ways.iter().map(move |way| animal::<f64>(algorithm, *way)))
        .collect()
}

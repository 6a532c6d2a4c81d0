use regretcheck::oracle::{Feedback, Play};
use regretcheck::setting::experts::Loss;

use super::*;

pub(super) fn make(name: &'static str, flaw: Flaw) -> Box<dyn Subject> {
    Box::new(Forecaster { name, flaw, run: None, x: vec![], awake: vec![], shares: vec![] })
}

struct Forecaster {
    name: &'static str,
    flaw: Flaw,
    run: Option<Rule>,
    x: Vec<f64>,
    awake: Vec<f64>,
    shares: Vec<f64>,
}

struct Rule {
    name: &'static str,
    told: Told,
    t: f64,
    prior: Vec<f64>,
    /// Total losses, regrets or log-weights, as the rule has it.
    sums: Vec<f64>,
    squares: Vec<f64>,
    rates: Vec<f64>,
    /// The last round's losses or regrets, or the largest regrets so far.
    memory: Vec<f64>,
    /// AdaHedge's gap, or opera's largest squared regret.
    scalar: f64,
}

impl Rule {
    fn new(name: &'static str, told: Told) -> Self {
        let (size, zeros) = (told.0.size, vec![0.0; told.0.size]);
        let first = if name.starts_with("opera") { 1.0 } else { 0.5 };
        Self {
            name,
            t: 0.0,
            prior: told.list("prior").unwrap_or(vec![1.0 / size as f64; size]),
            sums: match name {
                "fixed-share" => normalised(&zeros),
                "ml-prod-adaptive" => vec![-(size as f64).ln(); size],
                _ => zeros.clone(),
            },
            rates: told.list("eta").unwrap_or(vec![first; size]),
            squares: zeros.clone(),
            memory: zeros,
            scalar: 0.0,
            told,
        }
    }

    fn weights(&self) -> Vec<f64> {
        let Self { sums, prior, rates, squares, memory, scalar, .. } = self;
        let (eta, best) = (|| self.told.number("eta"), smallest(sums));
        let logs = |map: &dyn Fn(usize, f64) -> f64| softmax(&each(sums, map));
        let plain = |map: &dyn Fn(usize, f64) -> f64| normalised(&each(sums, map));
        match self.name {
            "hedge-prior" => logs(&|i, total| prior[i].ln() - eta() * (total - best)),
            "optimistic-hedge" => logs(&|i, total| -eta() * (total + memory[i])),
            "ftl" => plain(&|_, total| f64::from(total == best)),
            "adahedge" if *scalar == 0.0 => plain(&|_, _| 1.0),
            "adahedge" => logs(&|_, total| (best - total) * (sums.len() as f64).ln() / scalar),
            "prod" => logs(&|i, log| prior[i].ln() + log),
            "ml-prod" | "ml-prod-adaptive" | "opera-ml-prod" => {
                logs(&|i, log| (rates[i] * prior[i]).ln() + log)
            }
            "boa" | "opera-boa-cran" => logs(&|i, q| (rates[i] * prior[i]).ln() + rates[i] * q),
            "opera-boa" => {
                let rate = |i: usize| 1.0 / (2.2 * squares[i]).sqrt();
                let moved = logs(&|i, q| match squares[i] > 0.0 {
                    true => (rate(i) * prior[i]).ln() + rate(i) * q,
                    false => f64::NEG_INFINITY,
                });
                let mass = dot(prior, &each(squares, |_, v| f64::from(v > 0.0)));
                plain(&|i, _| if squares[i] > 0.0 { mass * moved[i] } else { prior[i] })
            }
            "ml-poly" => plain(&|i, regret| regret.max(0.0) / (1.0 + squares[i])),
            "opera-ml-poly" if *scalar == 0.0 => plain(&|_, _| 1.0),
            "opera-ml-poly" => plain(&|i, regret| regret.max(0.0) / (scalar + squares[i])),
            "rm-predictive" => plain(&|i, q| (q + memory[i]).max(0.0)),
            _ => plain(&|_, q| q.max(0.0)),
        }
    }

    fn learn(&mut self, losses: &[f64], own: f64) {
        self.t += 1.0;
        if self.told.skips(self.t) {
            return;
        }
        let (weights, r) = (self.weights(), each(losses, |_, loss| own - loss));
        let (t, lambda, least) = (self.t, (losses.len() as f64).ln(), smallest(losses));
        let Self { name, told, prior, sums, rates, memory, .. } = &self;
        let squares = each(&self.squares, |i, v| v + r[i] * r[i]);
        let peaks = each(memory, |i, peak| peak.max(r[i].abs()));
        let power_of_two = |i: usize| peaks[i].max(0.5f64.powi(20)).log2().ceil().exp2();
        let next = each(rates, |i, rate| match *name {
            "ml-prod-adaptive" => (lambda / (1.0 + squares[i])).sqrt().min(0.5),
            "opera-ml-prod" => (lambda / (1.0 + squares[i])).sqrt().min(0.5 / peaks[i]),
            "boa" if told.0.list("eta").is_none() => (-prior[i].ln() / squares[i]).sqrt().min(0.5),
            "opera-boa-cran" => (-prior[i].ln() / squares[i]).sqrt().min(1.0 / power_of_two(i)),
            _ => rate,
        });
        let discounted = |q: f64, alpha: f64, beta: f64| {
            let power = t.powf(if q > 0.0 { alpha } else { beta });
            q * power / (power + 1.0)
        };
        let mut sums = each(sums, |i, sum| match *name {
            "hedge-prior" | "optimistic-hedge" | "ftl" | "adahedge" => sum + losses[i],
            "fixed-share" => weights[i].ln() - told.number("eta") * losses[i],
            "prod" => sum + (1.0 - told.number("eta") * losses[i]).ln(),
            "ml-prod" => sum + (1.0 + rates[i] * r[i]).ln(),
            "ml-prod-adaptive" => (sum + (1.0 + rates[i] * r[i]).ln()) * next[i] / rates[i],
            "opera-ml-prod" => sum * next[i] / rates[i] + (1.0 + next[i] * r[i]).ln(),
            "boa" => sum + r[i] - rates[i] * r[i] * r[i],
            "opera-boa" if squares[i] > 0.0 => sum + r[i] - r[i] * r[i] / (2.2 * squares[i]).sqrt(),
            "opera-boa-cran" => {
                let penalty = power_of_two(i) * f64::from(next[i] * r[i] > 0.5);
                sum + (r[i] - next[i] * r[i] * r[i] + penalty) / 2.0
            }
            "rm-plus" | "rm-predictive" => (sum + r[i]).max(0.0),
            "rm-discounted" => discounted(sum + r[i], told.number("alpha"), told.number("beta")),
            "rm-linear" => sum + t * r[i],
            "rm-dcfr" => discounted(sum + r[i], 1.5, 0.0),
            _ => sum + r[i],
        });
        if *name == "fixed-share" {
            let (alpha, size) = (told.number("alpha"), sums.len() as f64);
            sums = each(&softmax(&sums), |_, v| alpha / size + (1.0 - alpha) * v);
        }
        let scalar = match *name {
            "adahedge" if self.scalar == 0.0 => dot(&weights, &each(losses, |_, l| l - least)),
            "adahedge" => {
                let (eta, excess) = (lambda / self.scalar, each(losses, |_, l| l - least));
                let mix = -dot(&weights, &each(&excess, |_, l| (-eta * l).exp())).ln() / eta;
                self.scalar + (dot(&weights, &excess) - mix).max(0.0)
            }
            _ => self.scalar.max(largest(&each(&r, |_, r| r * r))),
        };
        let memory = match *name {
            "optimistic-hedge" => losses.to_vec(),
            "rm-predictive" => r,
            _ => peaks,
        };
        (self.sums, self.squares, self.rates) = (sums, squares, next);
        (self.scalar, self.memory) = (scalar, memory);
    }
}

/// The loss of a prediction, and its slope.
fn priced(loss: Loss, p: f64, y: f64) -> (f64, f64) {
    let term = |y: f64, p: f64| if y == 0.0 { 0.0 } else { y * (y / p).ln() };
    match loss {
        Loss::Absolute => ((p - y).abs(), if p == y { 0.0 } else { (p - y).signum() }),
        Loss::Square => ((p - y).powi(2), 2.0 * (p - y)),
        _ => (term(y, p) + term(1.0 - y, 1.0 - p), (p - y) / (p * (1.0 - p))),
    }
}

impl Subject for Forecaster {
    fn start(&mut self, start: &Start) -> bool {
        self.run = Some(Rule::new(self.name, Told(start.clone(), self.flaw)));
        true
    }

    fn predict(&mut self, x: &[f64]) -> Play {
        self.predict_awake(x, &vec![1.0; self.run.as_ref().unwrap().prior.len()])
    }

    fn predict_awake(&mut self, x: &[f64], awake: &[f64]) -> Play {
        let scaled = each(&self.run.as_ref().unwrap().weights(), |i, weight| weight * awake[i]);
        self.shares = normalised(if largest(&scaled) > 0.0 { &scaled } else { awake });
        (self.x, self.awake) = (x.to_vec(), awake.to_vec());
        match x.is_empty() {
            true => Play::weights(self.shares.clone()),
            false => Play::prediction(dot(&self.shares, x)),
        }
    }

    fn update(&mut self, feedback: &Feedback) {
        let (run, p) = (self.run.as_mut().unwrap(), dot(&self.shares, &self.x));
        let loss = run.told.0.loss.unwrap();
        let (losses, own) = match feedback {
            Feedback::Losses(losses) => (losses.clone(), dot(&self.shares, losses)),
            Feedback::Outcome(y) if run.told.0.gradient => {
                let slope = priced(loss, p, *y).1;
                (each(&self.x, |_, f| slope * f), slope * p)
            }
            Feedback::Outcome(y) => {
                (each(&self.x, |_, f| priced(loss, f, *y).0), priced(loss, p, *y).0)
            }
            _ => unreachable!(),
        };
        run.learn(&each(&losses, |i, l| self.awake[i] * l + (1.0 - self.awake[i]) * own), own);
    }
}

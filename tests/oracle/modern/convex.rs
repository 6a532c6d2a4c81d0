use regretcheck::oracle::{Feedback, Play};

use super::*;

pub(super) fn make(name: &'static str, flaw: Flaw) -> Box<dyn Subject> {
    let (x, squares, sums) = Default::default();
    Box::new(Descent { name, flaw, told: None, t: 0.0, x, squares, sums, wealth: 0.0 })
}

struct Descent {
    name: &'static str,
    flaw: Flaw,
    told: Option<Told>,
    t: f64,
    x: Vec<f64>,
    squares: Vec<f64>,
    /// FTRL's z, or the bettor's sum of gradients.
    sums: Vec<f64>,
    wealth: f64,
}

/// The nearest point of the domain, and the domain's diameter.
fn projected(domain: &str, x: &[f64]) -> (Vec<f64>, f64) {
    match domain {
        "ball(1)" => (each(x, |_, entry| entry / dot(x, x).sqrt().max(1.0)), 2.0),
        "[-1,1]^N" => (each(x, |_, entry| entry.clamp(-1.0, 1.0)), 2.0 * (x.len() as f64).sqrt()),
        "simplex" => {
            let mut ranked = x.to_vec();
            ranked.sort_by(|a, b| b.total_cmp(a));
            let shifts =
                each(&ranked, |k, _| (ranked[..=k].iter().sum::<f64>() - 1.0) / (k + 1) as f64);
            let shift = largest(&shifts);
            (
                each(x, |_, entry| (entry - shift).max(0.0)),
                if x.len() > 1 { 2f64.sqrt() } else { 0.0 },
            )
        }
        _ => (x.to_vec(), f64::INFINITY),
    }
}

impl Subject for Descent {
    fn start(&mut self, start: &Start) -> bool {
        let (told, zeros) = (Told(start.clone(), self.flaw), vec![0.0; start.size]);
        self.x = projected(&start.domain.as_ref().unwrap().to_string(), &zeros).0;
        self.wealth = if self.name == "kt" { told.number("wealth") } else { 0.0 };
        (self.t, self.squares, self.sums, self.told) = (0.0, zeros.clone(), zeros, Some(told));
        true
    }

    fn predict(&mut self, _: &[f64]) -> Play {
        Play::point(self.x.clone())
    }

    fn update(&mut self, feedback: &Feedback) {
        let (Feedback::Gradient(g), Some(told)) = (feedback, &self.told) else { unreachable!() };
        self.t += 1.0;
        if told.skips(self.t) {
            return;
        }
        let (domain, number) =
            (told.0.domain.as_ref().unwrap().to_string(), |name| told.number(name));
        let squares = each(&self.squares, |i, sum| sum + g[i] * g[i]);
        let (total, diameter) = (squares.iter().sum::<f64>(), projected(&domain, g).1);
        let over = |a: f64, b: f64| if a == 0.0 { 0.0 } else { a / b };
        self.wealth -= dot(g, &self.x);
        self.sums = each(&self.sums, |i, sum| match self.name {
            "ftrl-proximal" => {
                sum + g[i]
                    - self.x[i] * (squares[i].sqrt() - self.squares[i].sqrt()) / number("alpha")
            }
            _ => sum + g[i],
        });
        let moved = each(&self.x, |i, x| match self.name {
            "ogd" => x - number("eta") * g[i],
            "ogd-anytime" => x - diameter / (number("lipschitz") * self.t.sqrt()) * g[i],
            "adagrad-norm" => x - number("eta") * over(g[i], total.sqrt()),
            "adagrad" => {
                x - number("eta")
                    * over(g[i], (squares[i] + number("eps1")).sqrt() + number("eps2"))
            }
            "ftrl-proximal" => {
                let z = self.sums[i];
                let scale = (number("beta") + squares[i].sqrt()) / number("alpha") + number("l2");
                over(-z.signum() * (z.abs() - number("l1")).max(0.0), scale)
            }
            _ => -self.sums[i] * self.wealth / (self.t + 1.0),
        });
        (self.x, self.squares) = (projected(&domain, &moved).0, squares);
    }
}

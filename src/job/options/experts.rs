use super::{Name, Options};
use crate::job::Failure;
use crate::num::Number;
use crate::setting::experts::{Algorithm, Loss, Rate};

impl Options {
    /// The loss of a forecaster with expert advice.
    pub(in crate::job) fn expert_loss(&self, name: Name) -> Loss {
        self.loss.unwrap_or(if name == Name::Greedy { Loss::Square } else { Loss::Absolute })
    }

    /// The rate that `--eta` or `--beta` gives.
    pub(in crate::job) fn rate(&self) -> Result<Option<Rate>, Failure> {
        let parse =
            |eta: &str| eta.parse().map_err(|cause| Failure::usage(format!("--eta: {cause}")));
        Ok(self.eta.as_deref().map(parse).transpose()?.or(self.beta.clone().map(Rate::Base)))
    }

    /// The forecaster with expert advice. Greedy defaults to the largest η at which its loss mixes.
    pub(in crate::job) fn forecaster(&self, name: Name) -> Result<Algorithm, Failure> {
        let rate = self.rate()?;
        Ok(match (name, self.expert_loss(name)) {
            (Name::Polynomial, _) => {
                Algorithm::Polynomial(self.p.clone().unwrap_or(Number::from(2).into()))
            }
            (Name::Greedy, Loss::Square) => {
                Algorithm::Greedy(rate.unwrap_or(Number::from(2).into()))
            }
            (Name::Greedy, Loss::Entropy) => Algorithm::Greedy(rate.unwrap_or(Number::ONE.into())),
            (Name::Greedy, _) => Algorithm::Greedy(rate.unwrap_or(Rate::Tuned)),
            _ => Algorithm::Hedge(rate.unwrap_or(Rate::Tuned)),
        })
    }
}

use crate::num::{Expr, Number};

#[derive(clap::Args)]
#[group(id = "feedback")]
pub(in crate::job) struct Options {
    /// The share of uniform exploration, a formula of n and N [default: tuned to the horizon]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub(in crate::job) gamma: Option<Expr>,
    /// The probability with which a bound may fail [default: 0.05]
    #[arg(long, value_name = "D", value_parser = probability, allow_hyphen_values = true)]
    pub(in crate::job) delta: Option<Number>,
    /// The most rounds whose losses label-efficient may see [default: a tenth of them]
    #[arg(long, value_name = "M")]
    pub(in crate::job) budget: Option<usize>,
}

impl Options {
    pub(in crate::job) fn delta_or_default(&self) -> Number {
        self.delta.clone().unwrap_or_else(|| Number::ratio(1, 20))
    }
}

pub(in crate::job) fn probability(text: &str) -> Result<Number, String> {
    let delta: Number = text.parse().map_err(|cause| format!("it {cause}"))?;
    let is_proper = Number::ZERO < delta && delta < Number::ONE;
    is_proper.then_some(delta).ok_or_else(|| "it must lie strictly between 0 and 1".to_owned())
}

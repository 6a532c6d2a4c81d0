use std::fmt;
use std::str::FromStr;

use crate::limits::input::KERNEL_DEGREE;
use crate::num::Number;

/// A built-in kernel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KernelKind {
    /// x·z
    Linear,
    /// (1 + x·z)^K
    Polynomial(u32),
    /// exp(−G‖x − z‖²)
    Gaussian(Number),
}

impl KernelKind {
    fn validate(&self) -> Result<(), String> {
        match self {
            Self::Polynomial(degree) if !(1..=KERNEL_DEGREE).contains(degree) => {
                Err(format!("the K of poly:K must be a whole number from 1 to {KERNEL_DEGREE}"))
            }
            Self::Gaussian(g) if *g <= Number::ZERO => {
                Err("the G of gaussian:G must be positive".to_owned())
            }
            _ => Ok(()),
        }
    }
}

impl FromStr for KernelKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_ascii_lowercase();
        let kernel = match text.split_once(':') {
            None if text == "linear" => Self::Linear,
            Some(("poly", degree)) => Self::Polynomial(degree.trim().parse().unwrap_or(0)),
            Some(("gaussian", g)) => {
                Self::Gaussian(g.parse().map_err(|cause| format!("{g:?} {cause}"))?)
            }
            _ => Err("the kernels are linear, poly:K and gaussian:G, such as gaussian:1/2")?,
        };
        kernel.validate().map(|()| kernel)
    }
}

impl fmt::Display for KernelKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Linear => out.write_str("linear"),
            Self::Polynomial(degree) => write!(out, "poly:{degree}"),
            Self::Gaussian(g) => write!(out, "gaussian:{g}"),
        }
    }
}

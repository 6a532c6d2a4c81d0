use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::num::{Field, Number};

/// The span `LO:HI` of a file's unit that is mapped onto [0, 1].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Range {
    lo: Number,
    hi: Number,
}

impl Range {
    /// [0, 1] itself.
    pub(crate) const UNIT: Self = Self { lo: Number::ZERO, hi: Number::ONE };

    pub(crate) fn ends(&self) -> (&Number, &Number) {
        (&self.lo, &self.hi)
    }

    /// The lower end and the width.
    pub(crate) fn offset_and_width<T: Field>(&self) -> (T, T) {
        let width = Number::from(self.hi.to_rational() - self.lo.to_rational());
        (T::of(&self.lo), T::of(&width))
    }
}

impl FromStr for Range {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (lo, hi) = text.split_once(':').ok_or("write a range as LO:HI, such as 0:100")?;
        let end = |text: &str| text.parse().map_err(|cause| format!("{text:?} {cause}"));
        let lo: Number = end(lo)?;
        let hi: Number = end(hi)?;
        if lo < hi { Ok(Self { lo, hi }) } else { Err("LO must be below HI".to_owned()) }
    }
}

impl TryFrom<String> for Range {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Range> for String {
    fn from(Range { lo, hi }: Range) -> Self {
        format!("{lo}:{hi}")
    }
}

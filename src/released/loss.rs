//! A [`Loss`] as a value in another program's command line.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::setting::experts::Loss;

impl ValueEnum for Loss {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Absolute, Self::Square, Self::Entropy, Self::Linear]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let at = Self::value_variants().iter().position(|loss| loss == self)?;
        Some(PossibleValue::new(["absolute", "square", "entropy", "linear"][at]))
    }
}

#[test]
fn each_value_has_the_name_of_its_loss() {
    for loss in Loss::value_variants() {
        assert_eq!(<Loss as ValueEnum>::from_str(&loss.to_string(), false), Ok(*loss));
    }
}

use std::path::PathBuf;

use super::Name;
use crate::io::{Columns, Dataset, Source};
use crate::job::Failure;
use crate::num::Number;
use crate::setting::linear::{Algorithm, Eta, KernelKind, Sequence, Setup, Tie};

#[derive(clap::Args)]
#[group(id = "linear")]
#[command(next_help_heading = "Classifiers")]
pub(in crate::job) struct Options {
    /// What a score of zero means: mistake (always update), plus or minus [default: mistake]
    #[arg(long, value_name = "RULE")]
    pub(in crate::job) tie: Option<Tie>,
    /// Append a constant 1 to each instance
    #[arg(long)]
    pub(in crate::job) intercept: bool,
    /// Double each instance to (x, -x), so that winnow can learn negative weights
    #[arg(long)]
    pub(in crate::job) signed: bool,
    /// Go through the examples this many times [default: 1]
    #[arg(long, value_name = "K")]
    pub(in crate::job) passes: Option<usize>,
    /// linear, poly:K for (1 + x.z)^K, or gaussian:G for exp(-G|x-z|^2) [default: linear]
    #[arg(long)]
    pub(in crate::job) kernel: Option<KernelKind>,
    /// The label that is set against all others [default: the larger of two]
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    pub(in crate::job) positive: Option<String>,
    /// Bound the mistakes against these weights, in place of the best that a search finds
    #[arg(long, value_name = "FILE")]
    pub(in crate::job) comparator: Option<PathBuf>,
}

impl super::Options {
    /// The setup of a classifier for this many features.
    pub(in crate::job) fn classifier(&self, name: Name, size: usize) -> Result<Setup, Failure> {
        let Options { tie, intercept, signed, passes, .. } = &self.linear;
        let algorithm = match name {
            Name::Perceptron => Algorithm::Perceptron,
            Name::PNorm => Algorithm::PNorm(self.value("p")?.unwrap_or(Number::from(2).into())),
            Name::Winnow => Algorithm::Winnow(self.value("eta")?.unwrap_or(Eta::Tuned(None))),
            Name::KernelPerceptron => {
                Algorithm::Kernel(self.value("kernel")?.unwrap_or(KernelKind::Linear))
            }
            other => return Err(Failure::usage(format!("{other} is no classifier"))),
        };
        let tie = tie.unwrap_or_default();
        let passes = passes.unwrap_or(1);
        let setup = Setup { algorithm, size, tie, intercept: *intercept, signed: *signed, passes };
        setup.validate().map(|()| setup).map_err(Failure::usage)
    }

    /// A labelled file as a case for the classifier, with the user's comparator if there is one.
    /// The examples move from the dataset into the case.
    pub(in crate::job) fn labelled(
        &self,
        name: Name,
        source: Source,
        columns: &Columns,
    ) -> Result<(Sequence, Dataset), Failure> {
        // A bad option is refused before a long file is read.
        let mut setup = self.classifier(name, 1)?;
        let mut data = Dataset::read(source, columns, self.linear.positive.as_deref())?;
        setup.size = data.size;
        let read = |path: &PathBuf| data.comparator(&Source::open(path)?, &setup);
        let comparator = self.linear.comparator.as_ref().map(read).transpose()?;
        let rounds = std::mem::take(&mut data.examples);
        let case = Sequence { setup, rounds, comparator, mistakes: None };
        case.check_shape().map(|()| (case, data)).map_err(Failure::usage)
    }
}

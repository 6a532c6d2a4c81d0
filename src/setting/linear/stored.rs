//! Setups and sequences under the keys of the wire protocol.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Algorithm, Comparator, Eta, Example, Label, Sequence, Setup, Tie, Vector};
use crate::num::{Expr, Number};

/// A vector of a higher dimension is written by index if it is mostly zero.
const ALWAYS_LISTED: usize = 1_000;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSetup {
    algorithm: String,
    size: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    p: Option<Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    eta: Option<Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hinge_bound: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kernel: Option<String>,
    #[serde(default)]
    tie: Tie,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    intercept: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    signed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    passes: Option<usize>,
}

impl From<Setup> for StoredSetup {
    fn from(Setup { algorithm, size, tie, intercept, signed, passes }: Setup) -> Self {
        let mut p = None;
        let mut eta = None;
        let mut hinge_bound = None;
        let mut kernel = None;
        let name = algorithm.name().to_owned();
        match algorithm {
            Algorithm::Perceptron => {}
            Algorithm::PNorm(formula) => p = Some(formula),
            Algorithm::Winnow(Eta::Formula(formula)) => eta = Some(formula),
            Algorithm::Winnow(Eta::Tuned(bound)) => {
                eta = "tuned".parse().ok();
                hinge_bound = bound;
            }
            Algorithm::Kernel(kind) => kernel = Some(kind.to_string()),
        }
        let passes = (passes != 1).then_some(passes);
        Self { algorithm: name, size, p, eta, hinge_bound, kernel, tie, intercept, signed, passes }
    }
}

impl TryFrom<StoredSetup> for Setup {
    type Error = String;

    fn try_from(stored: StoredSetup) -> Result<Self, String> {
        let StoredSetup { size, tie, intercept, signed, passes, .. } = stored;
        let algorithm = match (stored.algorithm.as_str(), stored.p, stored.eta, stored.kernel) {
            ("perceptron", None, None, None) => Algorithm::Perceptron,
            ("p-norm", Some(p), None, None) => Algorithm::PNorm(p),
            ("winnow", None, Some(eta), None) => match eta.to_string().parse() {
                Ok(Eta::Tuned(_)) => Algorithm::Winnow(Eta::Tuned(stored.hinge_bound)),
                other => Algorithm::Winnow(other.map_err(|cause| cause.to_string())?),
            },
            ("kernel-perceptron", None, None, kernel) => {
                Algorithm::Kernel(kernel.as_deref().unwrap_or("linear").parse()?)
            }
            (name, ..) if Algorithm::NAMES.contains(&name) => Err(
                "\"p\" goes with p-norm, \"eta\" with winnow, \"kernel\" with kernel-perceptron",
            )?,
            (other, ..) => Err(format!("{other:?} is no classifier"))?,
        };
        let setup = Self { algorithm, size, tie, intercept, signed, passes: passes.unwrap_or(1) };
        setup.validate().map(|()| setup)
    }
}

/// Every coordinate in a list, or those other than zero in an object, by index from 0.
#[derive(Serialize)]
#[serde(untagged)]
enum StoredVector {
    Listed(Vec<Number>),
    Indexed(BTreeMap<usize, Number>),
}

impl StoredVector {
    fn new(vector: &Vector, size: usize) -> Self {
        if size <= ALWAYS_LISTED.max(2 * vector.values().len()) {
            Self::Listed(vector.to_dense(size))
        } else {
            Self::Indexed(vector.entries().map(|(index, value)| (index, value.clone())).collect())
        }
    }

    fn into_vector(self, size: usize, owner: impl fmt::Display) -> Result<Vector, String> {
        let vector = match self {
            Self::Listed(values) => (values.len() == size).then(|| Vector::dense(values)),
            Self::Indexed(entries) => Vector::sparse(entries).filter(|x| x.span() <= size),
        };
        vector.ok_or_else(|| format!("{owner} must have {size} coordinates"))
    }
}

// An untagged enum would pass a number through a double on its way.
impl<'de> Deserialize<'de> for StoredVector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = StoredVector;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a list of numbers, or an object of numbers by index")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<StoredVector, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(StoredVector::Listed)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<StoredVector, A::Error> {
                BTreeMap::deserialize(MapAccessDeserializer::new(map)).map(StoredVector::Indexed)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

#[derive(Serialize, Deserialize)]
struct StoredExample {
    x: StoredVector,
    y: Label,
}

#[derive(Serialize, Deserialize)]
struct StoredTerm {
    alpha: Number,
    z: StoredVector,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSequence {
    setup: Setup,
    rounds: Vec<StoredExample>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comparator: Option<StoredVector>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expansion: Option<Vec<StoredTerm>>,
    /// Counted from 1, like every round that a user sees.
    #[serde(skip_serializing_if = "Option::is_none")]
    mistakes: Option<Vec<usize>>,
}

impl From<Sequence> for StoredSequence {
    fn from(Sequence { setup, rounds, comparator, mistakes }: Sequence) -> Self {
        let features = |x: &Vector| StoredVector::new(x, setup.size);
        let term = |(alpha, z): (Number, Vector)| StoredTerm { alpha, z: features(&z) };
        let (comparator, expansion) = match comparator {
            Some(Comparator::Weights(u)) => (Some(StoredVector::new(&u, setup.weights())), None),
            Some(Comparator::Expansion(f)) => (None, Some(f.into_iter().map(term).collect())),
            None => (None, None),
        };
        let rounds = rounds.iter().map(|e| StoredExample { x: features(&e.x), y: e.y }).collect();
        let mistakes = mistakes.map(|rounds| rounds.iter().map(|round| round + 1).collect());
        Self { setup, rounds, comparator, expansion, mistakes }
    }
}

impl TryFrom<StoredSequence> for Sequence {
    type Error = String;

    fn try_from(stored: StoredSequence) -> Result<Self, String> {
        let StoredSequence { setup, rounds, comparator, expansion, mistakes } = stored;
        let example = |(StoredExample { x, y }, round): (_, usize)| {
            x.into_vector(setup.size, format_args!("round {round}")).map(|x| Example { x, y })
        };
        let term = |term: StoredTerm| Ok((term.alpha, term.z.into_vector(setup.size, "each z")?));
        let comparator = match (comparator, expansion) {
            (Some(u), None) => {
                Some(Comparator::Weights(u.into_vector(setup.weights(), "the comparator")?))
            }
            (None, Some(f)) => {
                Some(Comparator::Expansion(f.into_iter().map(term).collect::<Result<_, String>>()?))
            }
            (None, None) => None,
            _ => Err("give \"comparator\" or \"expansion\", not both")?,
        };
        let rounds = rounds.into_iter().zip(1..).map(example).collect::<Result<_, _>>()?;
        let mistakes = mistakes.map(|all| all.iter().map(|round| round.wrapping_sub(1)).collect());
        let sequence = Self { setup, rounds, comparator, mistakes };
        sequence.check_shape().map(|()| sequence)
    }
}

//! Labelled sequences: the ones that a theorist would try, and random mixtures of them.

mod generator;
mod rule;
mod stock;
mod strategy;
mod target;

pub use generator::{any_classifier, kernel_perceptron, p_norm, perceptron, tuned_winnow, winnow};
pub(crate) use rule::Rule;
pub use stock::{
    Labelled, along_the_boundary, dense_target, hadamard, orthonormal, separable, sparse_target,
};
pub(crate) use strategy::{Phase, Strategy};
pub(crate) use target::{Shape, Target};

//! Tests that are derived from the registry, so that no claim can lack them.

mod docs;
mod ladder;
mod layers;
mod properties;
mod registry;
mod tightness;

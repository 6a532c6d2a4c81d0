#![no_main]

use regretcheck::claim::Draw;

#[path = "../../tests/support/changed_proofs.rs"]
mod changed_proofs;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    changed_proofs::check(&mut Draw::from_bytes(input));
});

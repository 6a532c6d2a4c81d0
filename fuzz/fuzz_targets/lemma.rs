#![no_main]

use regretcheck::claim::Draw;

#[path = "../../tests/support/random_lemmas.rs"]
mod random_lemmas;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    random_lemmas::check(&mut Draw::from_bytes(input));
});

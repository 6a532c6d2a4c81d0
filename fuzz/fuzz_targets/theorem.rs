#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| regretcheck_fuzz::parsers::theorem(input));

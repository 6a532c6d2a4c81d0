#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| regretcheck_fuzz::parsers::wire(input));

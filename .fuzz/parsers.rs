//! One fuzz target for every parser, since each target is a slow build. `PARSER` chooses.

#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> =
    LazyLock::new(|| std::env::var("PARSER").expect("set PARSER; src/fuzzing.rs has the names"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| driftsift::fuzzing::parse(&PARSER, bytes));

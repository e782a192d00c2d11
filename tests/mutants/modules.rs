// The end of `src/lib.rs` in the copy that is mutated: the tests of the rules.

extern crate self as outflank;

#[path = "../tests/core/clients.rs"]
mod clients;
#[path = "../tests/core/conformance.rs"]
mod conformance;
#[path = "../tests/core/encodings.rs"]
mod encodings;
#[path = "../tests/core/state.rs"]
mod examples;
#[path = "../tests/core/extremes.rs"]
mod extremes;
#[path = "../tests/core/messages.rs"]
mod messages;
#[path = "../tests/core/properties"]
mod properties {
    mod actions;
    mod observations;
    mod positions;
    mod symmetries;
}
#[path = "../tests/core/samples.rs"]
mod samples;
#[path = "../tests/core/sentences.rs"]
mod sentences;

#[test]
fn scenarios() {
    let report = check::run(["tests/scenarios"]).unwrap();
    assert!(report.is_success(), "{report}");
}

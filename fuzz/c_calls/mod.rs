//! The fuzz target of the C ABI: sequences of calls, with live handles and arbitrary arguments.

mod caller;
mod calls;
mod handles;

use std::ffi::CStr;

use outflank::GameKind;

use crate::status::{OUTFLANK_OK, OUTFLANK_PANIC, outflank_error_message};
use caller::Caller;
use calls::CALLS;

const MAX_CALLS: usize = 48;

/// A line with the game of the first handles, then a line for each call: its name without the
/// prefix, a space, and the bytes of its arguments.
pub fn c_calls(data: &[u8]) {
    run(data, &mut |_, _| {});
}

/// The item with that name. Any other word chooses one too, so that no mutation is wasted.
fn choose<T: Copy>(items: &[T], name: fn(&T) -> &str, word: &[u8]) -> T {
    let sum: usize = word.iter().map(|&byte| usize::from(byte)).sum();
    *items.iter().find(|item| name(item).as_bytes() == word).unwrap_or(&items[sum % items.len()])
}

/// Tells `made` the name of each call and whether it succeeded.
fn run(data: &[u8], made: &mut dyn FnMut(&'static str, bool)) {
    let mut lines = data.split(|&byte| byte == b'\n');
    let game = choose(GameKind::ALL, |game| game.name(), lines.next().unwrap_or_default());
    let mut caller = Caller::new(game);
    for line in lines.filter(|line| !line.is_empty()).take(MAX_CALLS) {
        let mut parts = line.splitn(2, |&byte| byte == b' ');
        let (name, call) =
            choose(CALLS, |call| &call.0["outflank_".len()..], parts.next().unwrap());
        caller.begin(parts.next().unwrap_or_default());
        let status = call(&mut caller);
        if status == OUTFLANK_OK {
            caller.succeeded();
        } else {
            let message = unsafe { CStr::from_ptr(outflank_error_message()) }.to_str().unwrap();
            assert!(status != OUTFLANK_PANIC && !message.is_empty(), "{name}: {message}");
            assert!(caller.changed_nothing(), "{name} changed something: {message}");
        }
        made(name, status == OUTFLANK_OK);
    }
    caller.handles.assert_restorable();
}

#[cfg(test)]
#[test]
fn the_seeds_make_every_call_of_the_header() {
    use std::collections::BTreeSet;
    use std::fs;

    let mut succeeded = BTreeSet::new();
    for seed in fs::read_dir("../fuzz/seeds/c_calls").unwrap() {
        let data = fs::read(seed.unwrap().path()).unwrap();
        run(&data, &mut |name, ok| succeeded.extend(ok.then_some(name)));
    }
    let header = include_str!("../../include/outflank.h").lines();
    let fallible = header.filter_map(|line| line.strip_prefix("outflank_status "));
    let missed: Vec<_> = fallible
        .filter_map(|line| Some(line.split_once('(')?.0))
        .filter(|name| !succeeded.contains(name))
        .collect();
    assert_eq!(missed, ["outflank_test_panic"]);
}

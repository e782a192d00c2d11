//! Shares a match's pairs among its tables.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::{Game, Table};
use crate::base::error::Result;
use crate::base::threads;

/// How long the caller's thread waits before it asks `stop` again.
const TICK: Duration = Duration::from_millis(20);

/// A pair of games, or `None` if the match is to end.
type Played = Result<Option<[Game; 2]>>;

/// Plays the pair with a given number at a table.
pub(super) type Play<'a> =
    &'a (dyn Fn(&mut Table<'_>, u64, &mut dyn FnMut() -> bool) -> Played + Sync);

/// Raises a flag when its thread leaves off, by a panic too.
struct Halt<'a>(&'a AtomicBool);

impl Drop for Halt<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Plays the pairs `0..pairs`, and hands those that are finished to `take` in that order.
pub(super) fn run(
    pairs: u64,
    tables: &mut [Table<'_>],
    play: Play<'_>,
    take: &mut dyn FnMut([Game; 2]),
    stop: &mut dyn FnMut() -> bool,
) -> Result<()> {
    if let [table] = tables {
        let mut played = (0..pairs).map_while(|pair| play(table, pair, stop).transpose());
        return played.try_for_each(|games| games.map(&mut *take));
    }
    threads::ensure_room(tables.len())?;
    let (next, halted) = (&AtomicU64::new(0), &AtomicBool::new(false));
    let claim = move || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&pair| pair < pairs);
    thread::scope(|scope| {
        let _halt = Halt(halted);
        let (sender, results) = mpsc::sync_channel(tables.len());
        for table in tables {
            let sender = sender.clone();
            let work = move || {
                let halt = Halt(halted);
                while let Some(pair) = claim() {
                    let played = play(table, pair, &mut || halted.load(Ordering::Relaxed));
                    let going = matches!(played, Ok(Some(_)));
                    if sender.send(played).is_err() || !going {
                        return;
                    }
                }
                // This table has run out of pairs; the others finish theirs.
                std::mem::forget(halt);
            };
            thread::Builder::new().spawn_scoped(scope, work).map_err(threads::refused)?;
        }
        drop(sender);
        collect(&results, take, &mut || {
            if !halted.load(Ordering::Relaxed) && stop() {
                halted.store(true, Ordering::Relaxed);
            }
        })
    })
}

/// Takes results until every table has left off, and calls `tick` after each wait.
fn collect(
    results: &Receiver<Played>,
    take: &mut dyn FnMut([Game; 2]),
    tick: &mut dyn FnMut(),
) -> Result<()> {
    let (mut waiting, mut due) = (BTreeMap::new(), 0);
    loop {
        match results.recv_timeout(TICK) {
            Ok(played) => waiting.extend(played?.map(|games| (games[0].pair, games))),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        while let Some(games) = waiting.remove(&due) {
            take(games);
            due += 1;
        }
        tick();
    }
    waiting.into_values().for_each(take);
    Ok(())
}

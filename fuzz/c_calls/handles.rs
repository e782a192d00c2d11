//! The handles that a sequence of calls holds.

use std::any::Any;

use outflank::batch::{Batch, Options};
use outflank::search::{Agent, Stopper, TreeOptions, TreeSearch};
use outflank::{GameKind, Rules, State};

use crate::agent::{outflank_agent, outflank_stopper};
use crate::batch::outflank_batch;
use crate::pointers::Handle;
use crate::rules::outflank_rules;
use crate::state::outflank_state;
use crate::tree_search::outflank_tree_search;

/// Each is a box that the library has made or could have made.
#[derive(Default)]
pub struct Handles(Vec<*mut dyn Any>);

/// The value behind a handle, if that is of the type `H`.
pub fn value<'a, H: Handle + 'static>(handle: *mut dyn Any) -> Option<&'a H::Value> {
    unsafe { &*handle }.downcast_ref().map(H::value)
}

/// A batch with no step under way.
fn idle_batch<'a>(handle: *mut dyn Any) -> Option<&'a Batch> {
    value::<outflank_batch>(handle)?.get().ok()
}

/// All that a failed call must leave as it was.
pub fn describe(handle: *mut dyn Any) -> Option<String> {
    let search = |search: &TreeSearch| format!("{} {}", search.num_roots(), search.pending());
    (value::<outflank_state>(handle).map(State::to_json))
        .or_else(|| idle_batch(handle).map(|batch| batch.to_json().unwrap()))
        .or_else(|| value::<outflank_agent>(handle).map(|agent| format!("{agent:?}")))
        .or_else(|| value::<outflank_tree_search>(handle).map(search))
}

impl Handles {
    /// One of each type, for games that soon end.
    pub fn of(game: GameKind) -> Self {
        let (mut handles, rules) =
            (Self::default(), Rules::new(game, [("turn_limit", 3)]).unwrap());
        let (mut options, mut tree) = (Options::default(), TreeOptions::default());
        (options.threads, tree.threads, tree.simulations) = (1, 1, 2);
        handles.add::<outflank_rules>(rules);
        handles.add::<outflank_state>(State::new(rules));
        handles.add::<outflank_batch>(Batch::new(rules, 2, options).unwrap().into());
        handles.add::<outflank_agent>(Agent::new("alphabeta:nodes=9", 0).unwrap());
        handles.add::<outflank_stopper>(Stopper::default());
        handles.add::<outflank_tree_search>(TreeSearch::new(rules, 2, tree).unwrap());
        handles
    }

    fn add<H: Handle + 'static>(&mut self, value: H::Value) {
        self.adopt(Box::into_raw(Box::new(H::from(value))));
    }

    pub fn adopt(&mut self, handle: *mut dyn Any) {
        self.0.push(handle);
    }

    pub fn forget<H>(&mut self, handle: *mut H) {
        self.0.retain(|&held| held.cast() != handle);
    }

    /// Those of one type, the newest first.
    pub fn all<H: 'static>(&self) -> Vec<*mut H> {
        let held = self.0.iter().rev().filter(|&&held| unsafe { &*held }.is::<H>());
        held.map(|held| held.cast()).collect()
    }

    /// Whatever the calls have made of a state or a batch can be stored and read back.
    pub fn assert_restorable(&self) {
        for &handle in &self.0 {
            if let Some(state) = value::<outflank_state>(handle) {
                assert_eq!(&State::from_json(&state.to_json()).unwrap(), state);
            } else if let Some(batch) = idle_batch(handle) {
                let json = batch.to_json().unwrap();
                assert_eq!(Batch::from_json(&json).unwrap().to_json().unwrap(), json);
            }
        }
    }
}

impl Drop for Handles {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|handle| drop(unsafe { Box::from_raw(handle) }));
    }
}

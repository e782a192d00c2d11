//! What holds in every position, under all house rules.

mod actions;
mod batches;
mod observations;
mod positions;
mod symmetries;

//! The `outflank` command, run as its user runs it, and the files that it reads and writes.

#![cfg(all(feature = "cli", unix))]

mod checks;
mod commands;
mod manual;
mod records;
mod shell;
mod verify;

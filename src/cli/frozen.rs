//! Holds the command line against `tests/frozen/command.txt`, to which a release may only add.

use clap::{Arg, Command, CommandFactory};

use super::Cli;

/// A line for each name of an argument: whether it takes values or is needed, and its default.
fn describe(command: &Command, arg: &Arg) -> Vec<String> {
    let mut facts = vec![match (arg.get_action().takes_values(), arg.get_action()) {
        (false, _) => "switch".into(),
        (true, clap::ArgAction::Append) => "values".into(),
        (true, _) => String::from("value"),
    }];
    facts.extend(arg.get_value_delimiter().map(|mark| format!("split={mark}")));
    facts.extend(arg.is_required_set().then(|| "required".into()));
    let defaults = arg.get_default_values().iter().filter(|_| arg.get_action().takes_values());
    facts.extend(defaults.map(|value| format!("default={}", value.display())));
    let long = arg.get_long().map(|long| format!("--{long}"));
    let short =
        arg.get_short().zip(long.as_ref()).map(|(short, long)| format!("-{short} = {long}"));
    let place = arg.get_index().map(|index| format!("#{index} {}", arg.get_id()));
    let named = long.or(place).map(|name| format!("{name} {}", facts.join(" ")));
    named.into_iter().chain(short).map(|line| format!("{} {line}", command.get_name())).collect()
}

#[test]
fn no_command_or_flag_has_gone_or_changed() {
    let text = std::fs::read_to_string("tests/frozen/command.txt").unwrap();
    let frozen: Vec<_> =
        text.lines().filter(|line| line.starts_with(char::is_alphabetic)).collect();
    let is_old = |name| frozen.iter().any(|line| line.split(' ').next() == Some(name));
    let (mut cli, mut present) = (Cli::command(), Vec::new());
    cli.build();
    for command in cli.get_subcommands().chain([&cli]) {
        for arg in command.get_arguments() {
            let lines = describe(command, arg);
            let is_new = is_old(command.get_name()) && !frozen.contains(&lines[0].as_str());
            assert!(!(is_new && arg.is_required_set()), "old command lines lack: {}", lines[0]);
            present.extend(lines);
        }
    }
    let lost: Vec<_> = frozen.iter().filter(|&&line| !present.contains(&line.into())).collect();
    assert!(is_old("outflank") && lost.is_empty(), "{lost:?} are not in:\n{}", present.join("\n"));
}

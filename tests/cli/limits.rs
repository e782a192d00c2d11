//! What the command refuses as too much, with little memory too.

use crate::shell::Shell;

/// Only Linux enforces it.
const LITTLE_MEMORY: &str = if cfg!(target_os = "linux") { "ulimit -v 600000" } else { "true" };

#[test]
fn every_number_has_a_range() {
    let shell = Shell::new();
    let arena = "arena bayonet random ugi:true";
    for (command, flag, range) in [
        ("selfplay bayonet", "--games", 1..=10u128.pow(12)),
        ("selfplay bayonet", "--seed", 0..=u64::MAX.into()),
        ("selfplay bayonet", "--threads", 0..=1024),
        ("selfplay bayonet", "--max-actions", 1..=1 << 22),
        ("perft bayonet", "--", 0..=32),
        ("verify bayonet -e true", "--games", 1..=10u128.pow(12)),
        ("replay -", "--only", 1..=10u128.pow(12)),
        ("bench", "--batch", 1..=1 << 16),
        (arena, "--games", 1..=10u128.pow(12)),
        (arena, "--opening-turns", 0..=1000),
        (arena, "--max-actions", 1..=1 << 22),
        (arena, "--movetime", 1..=86_400_000),
        (arena, "--nodes", 1..=10u128.pow(12)),
        (arena, "--depth", 1..=1000),
    ] {
        let (min, max) = range.into_inner();
        let below = min.checked_sub(1).map(|number| number.to_string());
        for value in below.into_iter().chain([(max + 1).to_string(), "1,5".into(), "1e3".into()]) {
            let ran = shell.run(&format!("outflank {command} {flag} {value}"));
            let said = ran.stderr.replace(',', "");
            assert!(ran.status == 2 && said.contains(&format!("from {min} to {max}\n")), "{ran:?}");
        }
    }
    for value in ["0", "nan", "inf", "86400.5"] {
        for command in ["bench --seconds", "verify bayonet -e true --timeout"] {
            shell.fails(&format!("outflank {command} {value}"), 2, "above 0 and at most 86400");
        }
    }
    assert_eq!(shell.json("outflank selfplay bayonet -n 1 --seed 1,000 -t 1_024", 0)["seed"], 1000);
}

#[test]
fn an_endless_input_is_refused_at_its_limit() {
    let shell = Shell::new();
    shell.ok("for end in toml json jsonl; do ln -s /dev/stdin in.$end; done");
    for (command, limit) in [
        ("replay -", 64 << 20),
        ("engine bayonet", 64 << 20),
        ("check in.toml", 4 << 20),
        ("check in.jsonl", 4 << 20),
        ("verify bayonet --serve", 64 << 10),
        ("play bayonet", 4 << 10),
    ] {
        let line = format!("{LITTLE_MEMORY}; outflank {command} < <(tr '\\0' x < /dev/zero)");
        shell.fails(&line, 2, &format!("the line is longer than the limit of {limit} bytes"));
    }
    let line = format!("{LITTLE_MEMORY}; outflank check in.json < <(yes '')");
    shell.fails(&line, 2, "the file is longer than the limit of 4194304 bytes");
}

#[test]
#[cfg(target_os = "linux")]
fn work_that_memory_cannot_hold_is_refused() {
    let shell = Shell::new();
    shell.write("a.json", format!("[{}0]", "[],".repeat(1_000_000)));
    shell.write(
        "games",
        format!(r#"{{"game":"bayonet","actions":[{}""]}}"#, r#""","#.repeat(1 << 23)),
    );
    for arguments in [
        "check a.json",
        "replay games",
        "selfplay bayonet -n 1000000 -t 1024",
        "arena bayonet random random -n 1000000 -t 1024",
        "bench manevar/step+ --batch 65536",
    ] {
        shell.fails(&format!("{LITTLE_MEMORY}; outflank {arguments}"), 2, "out of memory");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn threads_either_work_or_are_refused_under_any_cap() {
    let (shell, mut statuses) = (Shell::new(), std::collections::BTreeSet::new());
    for megabytes in [30, 50, 100, 250, 400, 2000] {
        for arguments in [
            "selfplay manevar -n 128 -t 4 -o games --force",
            "arena bayonet ugi:true ugi:true -n 16 -t 8",
        ] {
            let ran = shell.run(&format!("ulimit -v {megabytes}000; outflank {arguments}"));
            assert!(ran.status != 2 || ran.stderr.contains("out of memory"), "{ran:?}");
            statuses.insert(ran.status);
        }
    }
    assert!([0, 2].iter().all(|status| statuses.remove(status)));
    assert!(statuses.iter().all(|&status| status == 1), "{statuses:?}");
}

#[test]
fn a_report_of_endless_faults_or_failures_is_cut_short() {
    let shell = Shell::new();
    shell.write("a.json", format!("[{}0]", "0,".repeat(1000)));
    let said = shell.run("outflank check a.json").stderr;
    assert!(said.lines().count() == 21 && said.ends_with("and more\n"), "{said}");
    shell.write("a.toml", format!("game = 'manevar'\nallowed = '{}'", "end ".repeat(1000)));
    let report = shell.json("outflank check a.toml", 1);
    assert_eq!(report["checks"][0]["failures"].as_array().unwrap().len(), 100);
}

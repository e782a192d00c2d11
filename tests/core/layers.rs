//! In `src/`, a folder imports only from those that `lib.rs` names before it.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path in a tree such as `a::b` or `{a::{b, c}, d}`, which `text` starts with.
fn roots(text: &str) -> Vec<&str> {
    let (mut roots, mut depth) = (Vec::new(), 0);
    for (at, c) in text.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        let rest = text[at + c.len_utf8()..].trim_start();
        match (depth, c) {
            (0, '*') => return vec!["*"],
            (0, _) if at == 0 => return words(text).take(1).collect(),
            (0, _) => break,
            (1, '{' | ',') if !rest.starts_with('}') => roots.extend(words(rest).next()),
            _ => {}
        }
    }
    roots
}

/// The names at the crate's root that a module uses, if it lies `depth` modules below that root.
fn imports(source: &str, depth: usize) -> Vec<String> {
    let code: Vec<_> = source.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let code = code.join("\n");
    // In a module within the file, `super` goes one step less far.
    let outer = code.split("\nmod tests {").next().unwrap();
    let upward = "super::".repeat(depth);
    let paths = code.split("crate::").skip(1).chain(outer.split(&upward).skip(1));
    paths.flat_map(roots).map(str::to_owned).collect()
}

#[test]
fn imports_are_found_in_every_form() {
    let source = "use crate::{a::{b, c}, D,\n};\n// crate::e\nfn f() { $crate::g::h(super::super::i, super::j) }";
    assert_eq!(imports(source, 2), ["a", "D", "g", "i"]);
}

#[test]
fn no_folder_imports_from_a_later_one() {
    let root = fs::read_to_string("src/lib.rs").unwrap();
    let after = |start: &'static str| {
        root.lines().filter_map(move |line| line.trim_start_matches("pub ").strip_prefix(start))
    };
    let folders: Vec<_> = after("mod ").flat_map(words).collect();
    let level = |name: &str| {
        let exported = after("use ").find(|line| words(line).any(|word| word == name));
        let home =
            if folders.contains(&name) { Some(name) } else { exported.map(|line| roots(line)[0]) };
        let level = folders.iter().position(|&folder| Some(folder) == home);
        level.or((name == "VERSION").then_some(0)).unwrap_or_else(|| panic!("what is {name}?"))
    };
    let mut upward = Vec::new();
    // The kernels are a crate of their own, which has only the first four folders.
    for path in sources(Path::new("src")).iter().filter(|at| !at.starts_with("src/cuda/kernels")) {
        let module = path.strip_prefix("src").unwrap().with_extension("");
        let module: Vec<_> = module.iter().map(|part| part.to_str().unwrap()).collect();
        if let [folder, _, ..] = module[..] {
            let depth = module.len() - usize::from(path.ends_with("mod.rs"));
            let names = imports(&fs::read_to_string(path).unwrap(), depth).into_iter();
            let later = names.filter(|name| level(name) > level(folder));
            upward.extend(later.map(|name| format!("{} imports {name}", path.display())));
        } else {
            assert!(matches!(module[..], ["lib" | "main"]), "{} is in no folder", path.display());
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

//! Gives the shared library the name by which programs load it.

use std::env;

/// `OUTFLANK_MIN_COMPATIBLE_ABI_VERSION`. It changes only if the ABI breaks.
const SOVERSION: u32 = 1;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let argument = match env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "windows" | "emscripten" => return,
        "macos" | "ios" => format!("-install_name,@rpath/liboutflank.{SOVERSION}.dylib"),
        // An app packs only files named `*.so`, and Android 15 has pages of 16 KiB.
        "android" => "-soname,liboutflank.so,-z,max-page-size=16384".into(),
        _ => format!("-soname,liboutflank.so.{SOVERSION}"),
    };
    println!("cargo::rustc-cdylib-link-arg=-Wl,{argument}");
}

//! The GPU's entry points. `make kernels` compiles this crate, with the first four folders of the
//! core, into `../kernels.ptx`. For any other target it is empty.

#![cfg_attr(target_os = "cuda", no_std)]
#![cfg_attr(target_os = "cuda", feature(abi_ptx, asm_experimental_arch, stdarch_nvptx))]
#![allow(dead_code, unused_imports, unexpected_cfgs, reason = "much of the core is for the host")]

#[cfg(target_os = "cuda")]
#[path = "../../base/mod.rs"]
mod base;
#[cfg(target_os = "cuda")]
#[path = "../../board/mod.rs"]
mod board;
#[cfg(target_os = "cuda")]
mod entries;
#[cfg(target_os = "cuda")]
#[path = "../../games/mod.rs"]
mod games;
#[cfg(target_os = "cuda")]
#[path = "../../packed/mod.rs"]
mod packed;
#[cfg(target_os = "cuda")]
mod warp;

//! Loads the kernels onto a GPU and launches them. It needs NVIDIA's driver alone, found at run time.

#[allow(unsafe_code)]
mod driver;
#[allow(unsafe_code)]
mod launch;
#[allow(unsafe_code)]
mod module;

pub use launch::{Gpus, Stream};

//! A stand-in for NVIDIA's driver that runs PTX on the CPU, for tests without a GPU.
//!
//! ```sh
//! rustc --edition 2024 -O --crate-type cdylib tests/gpu/simulator/lib.rs -o build/gpu/libcuda.so.1
//! ```
//!
//! Host memory serves as device memory, once `simulator_allow` has declared it. A launch runs at
//! once and returns its own fault, after which the context still works.
//!
//! These environment variables are read at each call:
//!
//! | Variable                   | Default | Meaning                                              |
//! |----------------------------|---------|------------------------------------------------------|
//! | `SIMULATOR_DRIVER_VERSION` | 12040   | The CUDA version of the driver.                      |
//! | `SIMULATOR_CAPABILITY`     | 80      | The compute capability, times ten.                   |
//! | `SIMULATOR_DEVICES`        | 2       | The number of devices.                               |
//! | `SIMULATOR_FAIL`           |         | A function and its result, as `cuModuleLoadData:2`.  |
//! | `SIMULATOR_REVERSE`        | 0       | 1 runs blocks, warps and lanes from last to first.   |
//!
//! An instruction that only computes is one line in `arithmetic`. Any other needs an `Op` in
//! `program`, an arm in `decode` and an arm in `execute`.

mod arithmetic;
mod convert;
mod decode;
mod driver;
mod error;
mod execute;
mod link;
mod memory;
mod parse;
mod program;
mod schedule;
mod state;
mod tokens;
mod warp;

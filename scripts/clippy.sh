# shellcheck shell=bash
# From here on clippy, with warnings denied, runs inside each build of our crates.
# `cargo clippy` would go through every dependency a second time.

cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
export RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings

//! Has the crate rebuilt when anything under `web` changes, since the pages are embedded in it.

fn main() {
    // The embedding macro notices a changed file, but not a new one.
    println!("cargo::rerun-if-changed=web");
}

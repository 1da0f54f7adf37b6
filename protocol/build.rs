//! The embedding macro does not notice a change in the catalogue.

fn main() {
    println!("cargo::rerun-if-changed=locales");
}

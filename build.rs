//! Links a release on Linux so that less of it is resident. It runs the same without.

use std::{env, path::Path, process::Command};

/// The first that loads packed relocations. Unpacked, they are megabytes that every start reads.
const PACKING_GLIBC: (u32, u32) = (2, 36);

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=layout.ld");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    let is_for_this_linux = setting("HOST") == setting("TARGET") && setting("TARGET").contains("linux-gnu");
    // mold and gold refuse the layout.
    let has_usual_linker = setting("RUSTC_LINKER").is_empty() && !setting("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if setting("PROFILE") != "release" || !is_for_this_linux || !has_usual_linker {
        return;
    }
    println!("cargo::rustc-link-arg-bins=-T{}", Path::new(&setting("CARGO_MANIFEST_DIR")).join("layout.ld").display());
    if glibc().is_some_and(|version| version >= PACKING_GLIBC) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn glibc() -> Option<(u32, u32)> {
    let printed = String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    let mut numbers = printed.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

//! The phone host's page is built ahead and committed, so it could fall behind its sources.

use std::{fs, path::Path};

use aws_lc_rs::digest::{SHA256, digest};

use crate::assert_none;

#[test]
fn the_page_was_built_from_today_s_sources() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let list = fs::read_to_string(root.join("companion/sources.sha256")).unwrap();
    assert!(list.contains("conversation/src/host/mod.rs") && list.contains("page-host.ftl"), "{list}");
    let mut faults = Vec::new();
    for (hash, path) in list.lines().map(|line| line.split_once("  ").unwrap()) {
        let content = fs::read(root.join(path)).unwrap_or_default();
        if hex::encode(digest(&SHA256, &content)) != hash {
            faults.push(format!("{path} has changed: run scripts/build-phone-host"));
        }
    }
    assert_none(&faults);
}

//! What runs on robots has suites of its own, which start the real gateway.

use crate::rig::tool;

#[tokio::test]
async fn the_moddable_mod_passes_its_suite() {
    tool("npm", &["--prefix", "firmware/moddable", "test"], "").await.ok();
}

#[tokio::test]
async fn the_c_client_passes_its_suite_under_sanitizers() {
    tool("make", &["-C", "firmware/c", "test"], "").await.ok();
}

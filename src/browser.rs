//! Opening a page in the owner's browser.

use crate::words::words;

/// With no display, the system would start a text browser on top of the demo's own output.
pub(crate) fn open_in_browser(url: &str) {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    let opened = match std::env::var("BROWSER").ok().filter(|browser| !browser.is_empty()) {
        Some(browser) => open::with_detached(url, browser),
        None if has_display => open::that_detached(url),
        None => return,
    };
    if let Err(why) = opened {
        eprintln!("{}", words!("cli-demo-no-browser", why));
    }
}

//! sled panics on some damaged files. While such files are being read, that is an answer and not a crash.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Once,
        atomic::{AtomicUsize, Ordering},
    },
};

static READERS: AtomicUsize = AtomicUsize::new(0);

/// `None` if `read` panics.
pub(super) fn without_panic<T>(read: impl FnOnce() -> T) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let is_in_sled = panic.location().is_some_and(|place| place.file().contains("sled-"));
            if !is_in_sled || READERS.load(Ordering::SeqCst) == 0 {
                usual(panic);
            }
        }));
    });
    READERS.fetch_add(1, Ordering::SeqCst);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    READERS.fetch_sub(1, Ordering::SeqCst);
    outcome.ok()
}

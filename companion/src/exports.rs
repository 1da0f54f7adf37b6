//! The page writes a call into `input`, runs `answer`, and reads `output`. With no more than this to cross, the build
//! needs no tool besides the compiler.
#![expect(unsafe_code, reason = "nothing else in the module has these names")]

use std::cell::RefCell;

use crate::Companion;

thread_local! {
    static COMPANION: RefCell<Companion> = RefCell::default();
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[unsafe(no_mangle)]
extern "C" fn input(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = vec![0; length];
        buffer.as_mut_ptr()
    })
}

/// Returns the length of the output.
#[unsafe(no_mangle)]
extern "C" fn answer() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = COMPANION.with_borrow_mut(|companion| companion.answer(buffer)).into_bytes();
        buffer.len()
    })
}

#[unsafe(no_mangle)]
extern "C" fn output() -> *const u8 {
    BUFFER.with_borrow(|buffer| buffer.as_ptr())
}

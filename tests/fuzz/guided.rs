//! Hands a test's parser to libFuzzer, which `scripts/fuzz` links in.

use std::{
    cell::Cell,
    ffi::{CString, c_char, c_int},
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    ptr,
};

type Parse<'a> = &'a mut dyn FnMut(&[u8]) -> bool;

thread_local! {
    /// libFuzzer's callback takes no context.
    static PARSE: Cell<*mut ()> = const { Cell::new(ptr::null_mut()) };
}

unsafe extern "C" {
    fn LLVMFuzzerRunDriver(
        argc: *mut c_int,
        argv: *mut *mut *mut c_char,
        try_one: extern "C" fn(*const u8, usize) -> c_int,
    ) -> c_int;
}

/// libFuzzer ends the process. FUZZ_CORPUS is its folder, and FUZZ_FLAGS has its options, one a line.
pub(super) fn run(seeds: &[&[u8]], mut parse: Parse) {
    let corpus = std::env::var("FUZZ_CORPUS").unwrap();
    let flags = std::env::var("FUZZ_FLAGS").unwrap();
    for (number, seed) in seeds.iter().enumerate() {
        std::fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).unwrap();
    }
    let words = ["fuzzer", &corpus].into_iter().chain(flags.lines());
    let mut words: Vec<_> = words.map(|word| CString::new(word).unwrap().into_raw()).collect();
    let mut count = words.len() as c_int;
    let mut arguments = words.as_mut_ptr();
    PARSE.set((&raw mut parse).cast());
    // SAFETY: the arguments and `parse` outlive the call.
    std::process::exit(unsafe { LLVMFuzzerRunDriver(&mut count, &mut arguments, try_one) });
}

extern "C" fn try_one(bytes: *const u8, length: usize) -> c_int {
    // SAFETY: libFuzzer calls this on the thread of `run`, with a buffer of that length which is never null.
    let (parse, input) = unsafe { (&mut *PARSE.get().cast::<Parse>(), std::slice::from_raw_parts(bytes, length)) };
    if catch_unwind(AssertUnwindSafe(|| parse(input))).is_err() {
        // libFuzzer saves the input on this signal.
        std::process::abort();
    }
    0
}

//! Where a log's entries are among the keys.

use serde::{Deserialize, Serialize};

pub(crate) const LOG: u8 = b'L';
const BOUNDS: u8 = b'B';

/// A log holds the entries numbered above `trimmed`, up to `last`. After a salvage some may be missing.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub(crate) trimmed: u64,
    pub(crate) last: u64,
}

pub(crate) fn entry_key(log: &[u8], number: u64) -> Vec<u8> {
    [log, &number.to_be_bytes()].concat()
}

/// The log and the number, if it is an entry's key.
pub(crate) fn split_entry_key(key: &[u8]) -> Option<(&[u8], u64)> {
    let (log, number) = key.split_last_chunk()?;
    (log.first() == Some(&LOG)).then_some((log, u64::from_be_bytes(*number)))
}

pub(crate) fn bounds_key(log: &[u8]) -> Vec<u8> {
    [&[BOUNDS], log].concat()
}

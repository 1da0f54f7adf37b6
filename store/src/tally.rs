//! What a store should hold, written with every batch. A pair that is lost, changed or added makes it come out wrong.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    batch::{decode, encode},
    engine::{Changes, Pairs},
};

pub(crate) const KEY: &[u8] = b"\0tally";
/// Every other key is this or later.
pub(crate) const FIRST_KEY: &[u8] = b"\x01";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) contents: Contents,
    /// Batches applied since the store was made.
    pub(crate) batches: u64,
    /// The last batch that erased something, and the last one whose leavings are out of the files.
    pub(crate) erased_in: u64,
    pub(crate) scrubbed_through: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub(crate) count: u64,
    sum: u64,
}

impl Tally {
    /// The stored one, if the pairs bear it out.
    pub(crate) fn verify(pairs: &dyn Pairs) -> Result<Self> {
        let stored = pairs.get(KEY)?.and_then(|bytes| decode::<Self>(&bytes).ok());
        let stored = stored.ok_or_else(|| Error::damaged(pairs.file(), "what it held is gone"))?;
        let mut found = Contents::default();
        pairs.scan(FIRST_KEY, &mut |key, value| {
            found.add(key, value);
            ControlFlow::Continue(())
        })?;
        stored.contents.check_against(found, pairs).map(|()| stored)
    }

    /// Writes the changes, and with them the tally that follows from them.
    pub(crate) fn write(&mut self, pairs: &mut dyn Pairs, mut changes: Changes) -> Result<()> {
        for (key, new) in &changes {
            if let Some(old) = pairs.get(key)? {
                self.contents.remove(key, &old);
            }
            if let Some(new) = new {
                self.contents.add(key, new);
            }
        }
        changes.insert(KEY.to_vec(), Some(encode(self)));
        pairs.write(&changes)
    }

    pub(crate) fn needs_scrubbing(&self) -> bool {
        self.erased_in > self.scrubbed_through
    }
}

impl Contents {
    pub(crate) fn check_against(self, found: Self, in_pairs: &dyn Pairs) -> Result<()> {
        if found == self {
            return Ok(());
        }
        let why = if found.count == self.count {
            "its values are not the ones that were written".to_owned()
        } else {
            format!("it holds {} values, and {} were written", found.count, self.count)
        };
        Err(Error::damaged(in_pairs.file(), why))
    }

    fn add(&mut self, key: &[u8], value: &[u8]) {
        self.count = self.count.wrapping_add(1);
        self.sum = self.sum.wrapping_add(checksum(key, value).into());
    }

    fn remove(&mut self, key: &[u8], value: &[u8]) {
        self.count = self.count.wrapping_sub(1);
        self.sum = self.sum.wrapping_sub(checksum(key, value).into());
    }
}

pub(crate) fn checksum(key: &[u8], value: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(key.len() as u32);
    hasher.update(key);
    hasher.update(value);
    hasher.finalize()
}

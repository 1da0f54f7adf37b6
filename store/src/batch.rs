use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

/// The first byte of every value, so that the encoding can change.
const JSON: u8 = 1;
/// JSON, compressed with LZ4 and its log's dictionary.
const PACKED: u8 = 2;

/// Writes that happen together or not at all.
#[derive(Debug, Default)]
#[must_use = "a batch does nothing until it is applied"]
pub struct Batch {
    pub(crate) writes: Vec<Write>,
    pub(crate) erases: bool,
}

#[derive(Debug)]
pub(crate) enum Write {
    Put {
        key: Vec<u8>,
        value: Vec<u8>,
    },
    Remove {
        key: Vec<u8>,
    },
    /// Numbered as it is applied, so that no reader sees an entry before the one ahead of it.
    Append {
        log: Vec<u8>,
        value: Vec<u8>,
    },
    Trim {
        log: Vec<u8>,
        through: u64,
    },
    /// Of an entry that may have been trimmed meanwhile.
    Replace {
        log: Vec<u8>,
        number: u64,
        value: Vec<u8>,
    },
}

impl Batch {
    /// An empty batch that is marked as by [`Batch::erase_what_goes`].
    pub fn erasing() -> Self {
        Self { writes: Vec::new(), erases: true }
    }

    /// Whether applying it would do nothing.
    pub fn is_empty(&self) -> bool {
        self.writes.is_empty() && !self.erases
    }

    /// All that this batch and earlier ones replace or remove is soon taken out of the store's files too.
    pub fn erase_what_goes(&mut self) {
        self.erases = true;
    }
}

/// The key prefix of a table or a log. The length keeps one name from being the start of another.
pub(crate) fn prefix(kind: u8, name: &str) -> Vec<u8> {
    let length = u16::try_from(name.len()).expect("names are made of bounded ids");
    [&[kind][..], &length.to_be_bytes(), name.as_bytes()].concat()
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![JSON];
    serde_json::to_writer(&mut bytes, value).expect("stored types have only string keys");
    bytes
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    match bytes.split_first() {
        Some((&JSON, json)) => serde_json::from_slice(json).map_err(|why| Error::Damaged(why.to_string())),
        _ => Err(Error::Damaged("its encoding is unknown".to_owned())),
    }
}

pub(crate) fn encode_packed(value: &impl Serialize, dictionary: &[u8]) -> Vec<u8> {
    [&[PACKED], &lz4_flex::block::compress_prepend_size_with_dict(&encode(value), dictionary)[..]].concat()
}

/// It also reads what was stored unpacked.
pub(crate) fn decode_packed<T: DeserializeOwned>(bytes: &[u8], dictionary: &[u8]) -> Result<T> {
    let Some((&PACKED, packed)) = bytes.split_first() else { return decode(bytes) };
    let unpacked = lz4_flex::block::decompress_size_prepended_with_dict(packed, dictionary);
    decode(&unpacked.map_err(|why| Error::Damaged(why.to_string()))?)
}

/// The reverse of [`prefix`], for a key that starts with one.
pub(crate) fn name_in(key: &[u8]) -> Option<&str> {
    let length = u16::from_be_bytes([*key.get(1)?, *key.get(2)?]);
    str::from_utf8(key.get(3..3 + usize::from(length))?).ok()
}

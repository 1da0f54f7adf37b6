use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

/// The first byte of every value, so that the encoding can change.
const JSON: u8 = 1;

/// Writes that happen together or not at all.
#[derive(Debug, Default)]
#[must_use = "a batch does nothing until it is applied"]
pub struct Batch {
    pub(crate) writes: Vec<Write>,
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
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.writes.is_empty()
    }

    pub(crate) fn bytes(&self) -> usize {
        let of_one = |write: &Write| match write {
            Write::Put { key, value } | Write::Append { log: key, value } => key.len() + value.len(),
            Write::Remove { key } | Write::Trim { log: key, .. } => key.len(),
        };
        self.writes.iter().map(of_one).sum()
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

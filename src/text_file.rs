//! Reading files as people save them.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8};
use serde::de::DeserializeOwned;

const MOST_BYTES: u64 = 1024 * 1024;

/// Takes UTF-8, UTF-16 with a byte order mark, and Shift_JIS.
pub(crate) fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "{} is larger than {MOST_BYTES} bytes", path.display());
    let guess = if std::str::from_utf8(&bytes).is_ok() { UTF_8 } else { SHIFT_JIS };
    let (text, _, is_damaged) = Encoding::decode(guess, &bytes);
    ensure!(!is_damaged, "{} is neither UTF-8 nor Shift_JIS; save it as UTF-8", path.display());
    Ok(text.into_owned())
}

/// The error gives a line and a column, but does not quote the file, which may hold tokens.
pub(crate) fn read_yaml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let options = serde_saphyr::options! { with_snippet: false };
    serde_saphyr::from_str_with_options(&read(path)?, options).map_err(|why| anyhow!("{}: {why}", path.display()))
}

//! Charters as the console's form needs them.

use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use stackchan_protocol::{Charter, Text};

use super::service::Advised;
use crate::{charter_file, folder::Folder};

pub(super) fn read(text: &str) -> Result<Value> {
    Ok(json!(charter_file::read_text(text).map_err(|why| anyhow!(Advised(why)))?))
}

/// A form has no lines, so its mistakes name only the key.
pub(super) fn check(charter: Value) -> Result<Value> {
    let charter: Charter = serde_json::from_value(charter).map_err(|why| anyhow!(Advised(Text::verbatim(why))))?;
    charter.check().map_err(|why| anyhow!(Advised(why)))?;
    Ok(json!(charter))
}

/// By band. A file would undo an edit in the form at the next start.
pub(super) fn files(folder: &Folder) -> Value {
    let with_band = |file: std::path::PathBuf| {
        Some((charter_file::read(&file).ok()?.band.to_string(), json!(file.display().to_string())))
    };
    Value::Object(charter_file::remembered(folder).into_iter().filter_map(with_band).collect())
}

//! Reading files as people save them.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8};
use serde::de::DeserializeOwned;
use stackchan_protocol::{Text, text};

use crate::words::words;

const MOST_BYTES: u64 = 1024 * 1024;
/// The parser's own 64 levels can overflow a task's stack.
const YAML_DEPTH: usize = 12;

/// Takes UTF-8, UTF-16 with a byte order mark, and Shift_JIS.
pub(crate) fn read(path: &Path) -> Result<String> {
    read_up_to(path, MOST_BYTES)
}

pub(crate) fn read_up_to(path: &Path, most_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes));
    read.with_context(|| words!("cli-cannot-read", path = path.display()))?;
    ensure!(bytes.len() as u64 <= most_bytes, words!("cli-file-too-large", path = path.display(), most_bytes));
    let guess = if std::str::from_utf8(&bytes).is_ok() { UTF_8 } else { SHIFT_JIS };
    let (text, _, is_damaged) = Encoding::decode(guess, &bytes);
    ensure!(!is_damaged, words!("cli-file-encoding", path = path.display()));
    Ok(text.into_owned())
}

/// For a file of settings. It loses what no editor shows: a byte order mark, lone CRs, and wide spaces at a line's end.
pub(crate) fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    text.split(['\n', '\r']).map(|line| line.trim_end_matches(['\u{3000}', '\u{a0}'])).collect::<Vec<_>>().join("\n")
}

/// For settings that did not parse: the first line with something that only looks like YAML or TOML, and what that is.
pub(crate) fn look_alike(text: &str) -> Option<(u64, Text)> {
    text.lines().zip(1..).find_map(|(line, number)| Some((number, look_alike_in(line)?)))
}

fn look_alike_in(line: &str) -> Option<Text> {
    let is_of_a_key = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let after_key = line.trim_start().trim_start_matches(['-', '[']).trim_start().trim_start_matches(is_of_a_key);
    let value = after_key.trim_start().trim_start_matches([':', '=']).trim_start();
    let syntax = &line[..line.len() - value.len()];
    let has_a_key = line.trim_start().starts_with(|c: char| c.is_ascii_alphabetic());
    match after_key.trim_start().chars().next() {
        _ if line.starts_with("```") => Some(text!("cli-slip-markdown")),
        _ if syntax.contains('\u{3000}') => Some(text!("cli-slip-wide-space")),
        _ if syntax.contains('\u{a0}') => Some(text!("cli-slip-no-break-space")),
        Some('：') if syntax.contains(|c: char| c.is_ascii_alphabetic()) => Some(text!("cli-slip-wide-colon")),
        Some('＝') if has_a_key => Some(text!("cli-slip-wide-equals")),
        Some('=') if value.starts_with(['“', '”', '‘', '’', '＂', '「']) => Some(text!("cli-slip-quotes")),
        _ => None,
    }
}

pub(crate) fn read_yaml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_yaml(&read(path)?).map_err(|why| anyhow!("{}: {why}", path.display()))
}

/// The error gives a line and a column, but does not quote the text, which may hold tokens.
pub(crate) fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<T, serde_saphyr::Error> {
    let budget = serde_saphyr::budget! { max_depth: YAML_DEPTH };
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { with_snippet: false, budget: budget })
}

/// Notices edits to a file by looking at it now and then, since editors replace files in many ways and shared folders
/// send no events. The file as it is first seen counts as one.
#[derive(Default)]
pub(crate) struct Edits {
    seen: Option<Stamp>,
    handled: Option<Stamp>,
}

/// `None` while there is no file.
type Stamp = Option<(Option<std::time::SystemTime>, u64)>;

impl Edits {
    pub(crate) fn has_a_new_one(&mut self, path: &Path) -> bool {
        let stamp = std::fs::metadata(path).ok().map(|file| (file.modified().ok(), file.len()));
        // Half a file can be valid, so it must stand still first.
        self.seen.replace(stamp) == Some(stamp) && self.handled.replace(stamp) != Some(stamp)
    }
}

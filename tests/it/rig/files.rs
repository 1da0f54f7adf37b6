//! A folder as someone with `grep` and `du` would see it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// Every file under the folder, with its bytes. One that goes meanwhile is left out.
pub(crate) fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.is_dir() {
            files.extend(files_under(&path));
        } else if let Ok(bytes) = std::fs::read(&path) {
            files.insert(path, bytes);
        }
    }
    files
}

pub(crate) fn files_with(folder: &Path, text: &str) -> Vec<PathBuf> {
    let has_it = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(text);
    files_under(folder).into_iter().filter(|(_, bytes)| has_it(bytes)).map(|(path, _)| path).collect()
}

pub(crate) fn bytes_under(folder: &Path) -> u64 {
    let size =
        |path: PathBuf| if path.is_dir() { bytes_under(&path) } else { path.metadata().map_or(0, |it| it.len()) };
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| size(entry.path())).sum()
}

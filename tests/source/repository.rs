//! Reads the repository's files.

use std::{collections::BTreeMap, fs, path::Path};

/// Contents by path from the repository's root, written with `/` on every system.
pub(crate) type Files = BTreeMap<String, String>;

/// The files at any depth under `folder`, which ends in `/` or is empty for the root.
pub(crate) fn read(folder: &str, extension: &str) -> Files {
    let mut files = Files::new();
    let mut unvisited = vec![folder.to_owned()];
    while let Some(folder) = unvisited.pop() {
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(&folder)).unwrap() {
            let entry = entry.unwrap();
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || name == "target" || name == "node_modules" {
                continue;
            }
            if entry.file_type().unwrap().is_dir() {
                unvisited.push(format!("{folder}{name}/"));
            } else if name.ends_with(extension) {
                files.insert(format!("{folder}{name}"), fs::read_to_string(entry.path()).unwrap());
            }
        }
    }
    assert!(!files.is_empty(), "{folder} has no {extension} file, so nothing would be checked");
    files
}

pub(crate) fn example(files: &[(&str, &str)]) -> Files {
    files.iter().map(|(path, source)| (path.to_string(), source.to_string())).collect()
}

pub(crate) fn parse_rust(path: &str, source: &str) -> syn::File {
    syn::parse_file(source).unwrap_or_else(|error| panic!("{path}: {error}"))
}

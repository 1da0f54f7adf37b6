//! A whole folder as one file of JSON lines: a header, each file, each store's pairs, and a checksum.
//!
//! Stores go pair by pair, so an archive holds nothing that has been deleted, and opens on any kind of machine.

use std::{
    fs,
    io::{BufRead, Read, Write},
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use aws_lc_rs::digest;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use stackchan_store::Store;

use crate::{
    folder::{Folder, create_private_dir, entries},
    stored_data::StoredData,
    words::words,
};

const FORMAT: u32 = 1;
const PIECE_BYTES: usize = 1024 * 1024;
const LINE_BYTES: u64 = 64 * 1024 * 1024;
/// Of the files beside config.toml, these are the ones that a configuration can need.
const KINDS: [&str; 8] = ["toml", "yaml", "yml", "json", "pem", "crt", "key", "cer"];

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Line {
    #[serde(rename = "stackchan-bridge")]
    Header {
        format: u32,
    },
    /// A long file has several.
    File {
        path: String,
        base64: String,
    },
    /// The pairs that follow are this store's.
    Store {
        path: String,
    },
    Pair {
        key: String,
        value: String,
    },
    End {
        sha256: String,
    },
}

/// The files that a venue needs besides its stores and keys. `also` are those that the configuration names, and the
/// second list has those of them that lie outside the folder.
pub(crate) fn plain_files(folder: &Folder, also: Vec<PathBuf>) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut files, outside) = also.into_iter().partition::<Vec<_>, _>(|file| name_in(folder, file).is_some());
    let is_wanted = |file: &PathBuf| KINDS.iter().any(|kind| file.extension().is_some_and(|its| its == *kind));
    files.extend(
        entries(&folder.0)?.into_iter().filter(|file| file.is_file() && is_wanted(file) && *file != folder.contact()),
    );
    files.sort();
    files.dedup();
    Ok((files, outside))
}

pub(crate) fn write(folder: &Folder, plain: Vec<PathBuf>, out: &mut dyn Write) -> Result<()> {
    let mut data = StoredData::of(folder)?;
    let stores = std::mem::take(&mut data.stores).into_iter().map(|(path, store)| Ok((path, store?)));
    let stores = stores.collect::<Result<Vec<_>>>()?;
    // Each file with where it is read from.
    let mut files: Vec<_> = plain.into_iter().map(|file| (file.clone(), file)).collect();
    for device in entries(&folder.keys())? {
        for file in entries(&device)? {
            match file.extension().and_then(|kind| kind.to_str()) {
                Some("sqlite3") => files.push((file.clone(), data.keys_in(&file)?)),
                Some("sqlite3-wal" | "sqlite3-shm") if data.is_in_use() => {}
                _ => files.push((file.clone(), file)),
            }
        }
    }
    ensure!(!stores.is_empty() || !files.is_empty(), words!("cli-archive-no-venue", folder = folder.0.display()));

    let mut checksum = digest::Context::new(&digest::SHA256);
    let mut put = |line: &Line| {
        let text = serde_json::to_string(line)?;
        checksum.update(text.as_bytes());
        anyhow::Ok(writeln!(out, "{text}")?)
    };
    let name =
        |path: &Path| name_in(folder, path).with_context(|| words!("cli-archive-unusable-name", path = path.display()));
    put(&Line::Header { format: FORMAT })?;
    for (file, source) in &files {
        let bytes = fs::read(source).with_context(|| words!("cli-cannot-read", path = file.display()))?;
        for piece in bytes.chunks(PIECE_BYTES).chain(bytes.is_empty().then_some(&[][..])) {
            put(&Line::File { path: name(file)?, base64: BASE64_STANDARD.encode(piece) })?;
        }
    }
    for (path, store) in &stores {
        put(&Line::Store { path: name(path)? })?;
        for pair in store.dump() {
            let (key, value) = pair?;
            put(&Line::Pair { key: BASE64_STANDARD.encode(key), value: BASE64_STANDARD.encode(value) })?;
        }
    }
    writeln!(out, "{}", serde_json::to_string(&Line::End { sha256: hex::encode(checksum.finish()) })?)?;
    Ok(())
}

/// Unpacks into an empty folder, which the caller throws away if this fails.
pub(crate) async fn read(mut archive: impl BufRead, into: &Path) -> Result<()> {
    let mut checksum = digest::Context::new(&digest::SHA256);
    let mut stores = Vec::<Store>::new();
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        ensure!((&mut archive).take(LINE_BYTES).read_until(b'\n', &mut bytes)? > 0, words!("cli-archive-cut-short"));
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_end();
        let damaged = || words!("cli-archive-line-damaged", number);
        let decode = |base64: String| BASE64_STANDARD.decode(base64).ok().with_context(damaged);
        match (number, serde_json::from_slice(text).ok()) {
            (1, Some(Line::Header { format })) => {
                ensure!(format <= FORMAT, words!("cli-archive-too-new"))
            }
            (1, _) => bail!(words!("cli-archive-is-none")),
            (_, Some(Line::File { path, base64 })) => append(&place_for(into, &path)?, &decode(base64)?)?,
            (_, Some(Line::Store { path })) => {
                let path = place_for(into, &path)?;
                create_private_dir(&path)?;
                stores.push(Store::open_to_load(&path, Folder(into.to_owned()).engine_of(&path))?);
            }
            (_, Some(Line::Pair { key, value })) => {
                stores.last().with_context(damaged)?.load(decode(key)?, decode(value)?)?
            }
            (_, Some(Line::End { sha256 })) => {
                ensure!(sha256 == hex::encode(checksum.finish()), words!("cli-archive-changed"));
                break;
            }
            _ => bail!(damaged()),
        }
        checksum.update(text);
    }
    for store in stores {
        store.sync().await?;
    }
    Ok(())
}

/// With `/` on every system.
fn name_in(folder: &Folder, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(&folder.0).ok()?.components().filter(|part| *part != Component::CurDir);
    let parts = parts.map(|part| if let Component::Normal(name) = part { name.to_str() } else { None });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

fn place_for(root: &Path, name: &str) -> Result<PathBuf> {
    let is_inside = !name.is_empty() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(is_inside, words!("cli-archive-place-outside", name = format!("{name:?}")));
    let path = root.join(name);
    let parents: Vec<_> = path.ancestors().skip(1).take_while(|parent| *parent != root).collect();
    parents.into_iter().rev().try_for_each(create_private_dir)?;
    Ok(path)
}

fn append(file: &Path, bytes: &[u8]) -> Result<()> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.create(true).append(true).open(file)?;
    file.write_all(bytes)?;
    Ok(file.sync_all()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only an archive that is whole is taken, and none writes outside its folder.
    #[test]
    fn fuzz_archives() {
        let venue = tempfile::tempdir().unwrap();
        let mut archive = Vec::new();
        fs::write(venue.path().join("config.toml"), "[gateway]\n").unwrap();
        write(&Folder(venue.path().to_owned()), vec![venue.path().join("config.toml")], &mut archive).unwrap();
        let hostile = br#"{"kind":"stackchan-bridge","format":1}
{"kind":"file","path":"../keys/a","base64":""}
{"kind":"pair","key":"YQ==","value":"Yg=="}"#;
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        crate::fuzz::with_bytes(&[&archive, hostile], |bytes| {
            let around = tempfile::tempdir().unwrap();
            let into = around.path().join("new");
            fs::create_dir(&into).unwrap();
            let outcome = runtime.block_on(read(bytes, &into));
            assert_eq!(entries(around.path()).unwrap(), std::slice::from_ref(&into));
            if outcome.is_ok() {
                assert_eq!(fs::read_to_string(into.join("config.toml")).unwrap(), "[gateway]\n");
            }
            !outcome.is_err_and(|why| why.to_string().contains("not a file that"))
        });
    }
}

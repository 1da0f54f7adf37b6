//! Folders of format 1: sled's own files, with no tally and no seal.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::Read,
    path::Path,
};

use crate::{
    Error, Result,
    batch::{decode, prefix},
    bounds::Bounds,
    engine::{Pairs, sled, sled_tail},
};

/// sled cannot parse this, so the version that wrote format 1 stops rather than start afresh beside the new files.
const SIGNPOST: &str = "This folder has format 2. Open it with a newer stackchan-bridge.\n";
const CHUNK_BYTES: u64 = 4 * 1024 * 1024;
/// Longer than a log's bounds with their key.
const OVERLAP_BYTES: usize = 1024;

/// Whether the folder holds one, or what is left of one.
pub(crate) fn is_in(folder: &Path) -> bool {
    sled::main_file(folder).exists() || fs::read(folder.join("conf")).is_ok_and(|it| it != SIGNPOST.as_bytes())
}

pub(crate) fn has_signpost(folder: &Path) -> bool {
    folder.join("conf").exists()
}

/// With no tally, this is all that can be asked: that it has what every store has, that its file ends where a write
/// did, and that nothing newer is in that file.
pub(crate) fn check(pairs: &dyn Pairs) -> Result<()> {
    if pairs.get(&[prefix(b'T', "store"), b"format".to_vec()].concat())?.is_none() {
        return Err(Error::damaged(pairs.file(), "what it held is gone"));
    }
    if sled_tail::is_cut_short(pairs.file()).map_err(|why| Error::disk(pairs.file(), why))? {
        return Err(Error::damaged(pairs.file(), "it has been cut short"));
    }
    pairs.scan(&[], &mut |_, _| std::ops::ControlFlow::Continue(()))?;
    for (key, lasts) in ends_of_logs(pairs.file()).map_err(|why| Error::disk(pairs.file(), why))? {
        let known = pairs.get(&key)?.map(|bytes| decode::<Bounds>(&bytes)).transpose()?.unwrap_or_default();
        // A crash may have torn one batch.
        if lasts.iter().all(|last| *last > known.last) && lasts.len() > 1 {
            return Err(Error::damaged(pairs.file(), "its newest entries are behind a part that cannot be read"));
        }
    }
    Ok(())
}

/// Removes its files, once the new ones have been checked and sealed.
pub(crate) fn clear_away(folder: &Path) -> Result<()> {
    if fs::read(folder.join("conf")).ok().as_deref() != Some(SIGNPOST.as_bytes()) {
        fs::write(folder.join("conf"), SIGNPOST)?;
    }
    for file in sled::files_of(folder)?.into_iter().filter(|file| !file.ends_with("conf")) {
        fs::remove_file(file)?;
    }
    if folder.join("blobs").exists() {
        fs::remove_dir(folder.join("blobs"))?;
    }
    Ok(())
}

/// The two highest ends that each log has had anywhere in the file. sled writes a key, a length, and then the value.
fn ends_of_logs(file: &Path) -> std::io::Result<BTreeMap<Vec<u8>, BTreeSet<u64>>> {
    let mut ends = BTreeMap::<_, BTreeSet<_>>::new();
    let mut file = File::open(file)?;
    let mut bytes = Vec::new();
    while (&mut file).take(CHUNK_BYTES).read_to_end(&mut bytes)? > 0 {
        for (key, bounds) in memchr::memmem::find_iter(&bytes, b"BL\0").filter_map(|at| bounds_at(&bytes[at..])) {
            let lasts = ends.entry(key.to_vec()).or_default();
            lasts.insert(bounds.last);
            if lasts.len() > 2 {
                lasts.pop_first();
            }
        }
        bytes.drain(..bytes.len().saturating_sub(OVERLAP_BYTES));
    }
    Ok(ends)
}

fn bounds_at(bytes: &[u8]) -> Option<(&[u8], Bounds)> {
    let (key, rest) = bytes.split_at_checked(4 + usize::from(*bytes.get(3)?))?;
    let (length, rest) = rest.split_first()?;
    Some((key, decode(rest.get(..usize::from(*length))?).ok()?))
}

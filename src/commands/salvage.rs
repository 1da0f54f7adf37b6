//! `salvage`: what can be read of a damaged folder, in a new one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use stackchan_appservice::key_files;
use stackchan_gateway::mend_salvaged;
use stackchan_store::{Error, check_sqlite_file, salvage};

use super::backup::{Staging, files_to_keep, mark_as_a_copy, tell_of_left_out};
use crate::{
    folder::{Folder, FolderArg, create_private_dir, entries},
    process::say,
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    new_folder: PathBuf,
    #[command(flatten)]
    dir: FolderArg,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let old = args.dir.nearest()?;
    let stores = old.stores()?;
    ensure!(!stores.is_empty(), words!("cli-salvage-no-venue", folder = old.0.display()));
    let staging = Staging::in_empty(&Folder(args.new_folder.clone()), None, &words!("cli-salvage-name-new-folder"))?;
    let new = staging.folder();
    let mut report = Vec::new();
    for store in &stores {
        report.push(salvage_store(&old, &new, store)?);
    }
    let (mut files, outside) = files_to_keep(&old)?;
    let damaged_keys: Vec<_> =
        key_files(&old.keys()).into_iter().filter(|file| check_sqlite_file(file).is_err()).collect();
    for device in entries(&old.keys())? {
        if damaged_keys.iter().all(|file| !file.starts_with(&device)) {
            files.extend(entries(&device)?);
        }
    }
    let remedy =
        if old.session().exists() { words!("cli-salvage-log-in-again") } else { words!("cli-salvage-new-keys") };
    report.extend(damaged_keys.iter().map(|file| words!("cli-salvage-damaged-keys", path = file.display(), remedy)));
    for file in &files {
        let copy = old.same_place_in(&new.0, file)?;
        copy.parent().map_or(Ok(()), create_private_dir)?;
        fs::copy(file, copy).with_context(|| words!("cli-salvage-cannot-copy", path = file.display()))?;
    }
    staging.move_into_place()?;
    report.iter().try_for_each(say)?;
    tell_of_left_out(&outside)?;
    say(format_args!("\n{}", words!("cli-salvage-next", folder = format!("{:?}", args.new_folder))))
}

/// Returns what has become of it.
fn salvage_store(old: &Folder, new: &Folder, store: &Path) -> Result<String> {
    let copy = old.same_place_in(&new.0, store)?;
    let name = store.display();
    create_private_dir(&copy)?;
    let salvaged = match salvage(store, &copy, old.engine_of(store)) {
        Err(error @ Error::InUse(_)) => return Err(error).with_context(|| words!("cli-stop-venue-first")),
        salvaged => salvaged?,
    };
    if salvaged.is_whole {
        return Ok(words!("cli-salvage-whole", name));
    }
    mark_as_a_copy(new, &copy)?;
    let read = match salvaged.expected.filter(|expected| *expected > salvaged.values) {
        Some(expected) => words!("cli-salvage-part", name, values = salvaged.values, expected),
        None => words!("cli-salvage-unknown-part", name, values = salvaged.values),
    };
    if store != old.gateway_store() {
        return Ok(words!("cli-salvage-queue-lost", read));
    }
    let mended = mend_salvaged(&copy)?;
    let mut held = words!("cli-salvage-held", lines = mended.lines, pairings = mended.pairings);
    if mended.out_of_order > 0 {
        held = words!("cli-salvage-out-of-order", held, count = mended.out_of_order);
    }
    Ok(words!("cli-salvage-record", read, held))
}

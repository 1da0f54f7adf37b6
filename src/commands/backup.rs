//! `export` and `import`: a backup, or a move to another machine.

use std::{
    fs,
    io::{BufReader, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use crate::{
    archive,
    config::Config,
    folder::{FolderArg, create_private_dir},
    process::say,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The archive
    file: PathBuf,
    #[command(flatten)]
    dir: FolderArg,
}

pub(crate) fn export(args: &Args) -> Result<()> {
    let (folder, file) = (args.dir.folder()?, &args.file);
    ensure!(!file.exists(), "{} exists already, and is left as it is", file.display());
    let Config { gateway, link, .. } = Config::load(&folder)?;
    let named =
        gateway.charters.into_iter().chain(gateway.link_ca_file).chain(link.tls_certificate).chain(link.tls_key);
    let draft = tempfile::NamedTempFile::new_in(std::path::absolute(file)?.with_file_name("."));
    let mut draft = draft.with_context(|| format!("cannot write {}", file.display()))?;
    let mut out = BufWriter::new(draft.as_file_mut());
    let outside = archive::write(&folder, named.collect(), &mut out)?;
    out.flush()?;
    drop(out);
    draft.as_file().sync_all()?;
    draft.persist_noclobber(file)?;
    outside
        .iter()
        .try_for_each(|file| say(format_args!("Left out, since it is outside the folder: {}", file.display())))?;
    say(format_args!("Wrote {}. It holds the record, tokens and keys, so keep it secret.", file.display()))
}

/// It is unpacked inside the folder, which may be a mount point, and moved into place only once it has proved whole.
pub(crate) async fn import(args: &Args) -> Result<()> {
    let (folder, file) = (args.dir.folder()?, &args.file);
    let archive = fs::File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    create_private_dir(&folder.0)?;
    let is_in_the_way = |entry: &fs::DirEntry| entry.file_name() != "lost+found" && !is_same_file(&entry.path(), file);
    let is_empty = !fs::read_dir(&folder.0)?.flatten().any(|entry| is_in_the_way(&entry));
    ensure!(is_empty, "{} is not empty, and is left as it is; give a new --dir", folder.0.display());

    let staging = tempfile::tempdir_in(&folder.0)?;
    let unpacked = archive::read(BufReader::new(archive), staging.path()).await;
    unpacked.with_context(|| format!("nothing was imported from {}", file.display()))?;
    for entry in fs::read_dir(staging.path())? {
        let entry = entry?;
        fs::rename(entry.path(), folder.0.join(entry.file_name()))?;
    }
    say(format_args!("Imported into {}. Never run both this folder and the one that it came from.", folder.0.display()))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

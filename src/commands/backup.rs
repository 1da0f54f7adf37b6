//! `export` and `import`: a backup, or a move to another machine.

use std::{
    fs,
    io::{BufReader, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use stackchan_gateway::mark_as_restored;
use stackchan_link::Inbox;
use stackchan_store::Store;

use crate::{
    archive,
    config::Config,
    folder::{Folder, FolderArg, create_private_dir, entries},
    operator_client::GatewayArg,
    phone_host,
    process::say,
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    file: PathBuf,
    #[command(flatten)]
    dir: FolderArg,
}

/// A new folder's contents, until they have proved whole. They lie inside it, since it may be a mount point.
pub(super) struct Staging(tempfile::TempDir);

pub(crate) fn export(args: &Args) -> Result<()> {
    let folder = args.dir.folder()?;
    let file = &args.file;
    ensure!(!file.exists(), words!("cli-export-exists", path = file.display()));
    let (files, outside) = files_to_keep(&folder)?;
    let draft = tempfile::NamedTempFile::new_in(std::path::absolute(file)?.with_file_name("."));
    let mut draft = draft.with_context(|| words!("cli-cannot-write", path = file.display()))?;
    let mut out = BufWriter::new(draft.as_file_mut());
    archive::write(&folder, files, &mut out)?;
    out.flush()?;
    drop(out);
    draft.as_file().sync_all()?;
    draft.persist_noclobber(file)?;
    tell_of_left_out(&outside)?;
    if folder.service_keys().exists() {
        say(words!("cli-export-without-keys"))?;
    }
    say(words!("cli-export-written", path = file.display()))
}

pub(crate) async fn import(args: Args) -> Result<()> {
    if phone_host::is_a_record(&args.file) {
        return phone_host::import(&args.file, &GatewayArg::of(args.dir)).await;
    }
    let folder = args.dir.folder()?;
    let file = &args.file;
    let archive = fs::File::open(file).with_context(|| words!("cli-cannot-read", path = file.display()))?;
    let staging = Staging::in_empty(&folder, Some(file), &words!("cli-import-give-new-dir"))?;
    let unpacked = async {
        archive::read(BufReader::new(archive), &staging.folder().0).await?;
        staging.folder().stores()?.iter().try_for_each(|store| mark_as_a_copy(&staging.folder(), store))
    };
    unpacked.await.with_context(|| words!("cli-import-failed", path = file.display()))?;
    staging.move_into_place()?;
    say(words!("cli-import-done", folder = folder.0.display()))
}

/// Those in the folder, and those that the configuration names outside it.
pub(super) fn files_to_keep(folder: &Folder) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let Config { gateway, link, https, .. } = Config::load(folder)?;
    let named =
        gateway.charters.into_iter().chain(gateway.link_ca_file).chain(link.tls_certificate).chain(link.tls_key);
    archive::plain_files(folder, named.chain(https.certificate).chain(https.key).collect())
}

pub(super) fn tell_of_left_out(files: &[PathBuf]) -> Result<()> {
    files.iter().try_for_each(|file| say(words!("cli-export-left-out", path = file.display())))
}

/// The original may have gone on, and then others would take this one's next messages for repeats.
pub(super) fn mark_as_a_copy(folder: &Folder, store: &Path) -> Result<()> {
    if store == folder.gateway_store() {
        return Ok(mark_as_restored(store)?);
    }
    Ok(Inbox::renew_stream(&Store::open_as_it_is(store)?)?)
}

impl Staging {
    /// `spared` may be in the folder already.
    pub(super) fn in_empty(folder: &Folder, spared: Option<&Path>, remedy: &str) -> Result<Self> {
        create_private_dir(&folder.0)?;
        let is_in_the_way =
            |entry: &PathBuf| !entry.ends_with("lost+found") && spared.is_none_or(|file| !is_same_file(entry, file));
        let is_empty = !entries(&folder.0)?.iter().any(is_in_the_way);
        ensure!(is_empty, words!("cli-folder-not-empty", folder = folder.0.display(), remedy));
        Ok(Self(tempfile::tempdir_in(&folder.0)?))
    }

    pub(super) fn folder(&self) -> Folder {
        Folder(self.0.path().to_owned())
    }

    pub(super) fn move_into_place(self) -> Result<()> {
        for entry in fs::read_dir(self.0.path())? {
            let entry = entry?;
            fs::rename(entry.path(), self.0.path().with_file_name(entry.file_name()))?;
        }
        Ok(())
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

//! The folder that holds a venue's or an appservice's files.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use stackchan_appservice::VenueTokens;
use stackchan_store::Engine;

use crate::words::words;

#[derive(Debug, Clone, Default, clap::Args)]
pub(crate) struct FolderArg {
    #[arg(long, env = "STACKCHAN_DIR", value_name = "D", global = true, hide_env_values = true)]
    dir: Option<PathBuf>,
}

#[derive(Debug, Clone)]
pub(crate) struct Folder(pub(crate) PathBuf);

/// The charter of a project, and the folder beside it in which a seat's command runs a gateway.
const PROJECT_CHARTERS: [&str; 2] = ["band.yml", "band.yaml"];
const PROJECT_FOLDER: &str = ".stackchan";

impl FolderArg {
    /// For a start with no command, whose flags nothing reads.
    pub(crate) fn of_environment() -> Self {
        Self { dir: std::env::var_os("STACKCHAN_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from) }
    }

    pub(crate) fn folder(&self) -> Result<Folder> {
        let default = || Some(directories::BaseDirs::new()?.data_local_dir().join("stackchan-bridge"));
        self.dir.clone().or_else(default).map(Folder).with_context(|| words!("cli-no-home-folder"))
    }

    pub(crate) fn given(&self) -> Option<&Path> {
        self.dir.as_deref()
    }

    /// The charter in the given folder. With none given, that of the working folder or of one above it.
    pub(crate) fn charter(&self) -> Option<PathBuf> {
        let in_folder = |dir: &Path| PROJECT_CHARTERS.iter().map(|name| dir.join(name)).find(|file| file.is_file());
        match &self.dir {
            Some(dir) => in_folder(dir),
            None => std::env::current_dir().ok()?.ancestors().find_map(in_folder),
        }
    }

    /// The folder for a gateway that runs that charter.
    pub(crate) fn beside_charter(&self) -> Option<Folder> {
        let charter = self.charter()?;
        Some(Folder(self.dir.clone().unwrap_or_else(|| charter.with_file_name(PROJECT_FOLDER))))
    }

    /// For a command that looks for a gateway: a project's own, once it has had one.
    pub(crate) fn nearest(&self) -> Result<Folder> {
        self.beside_charter().filter(|project| project.gateway_store().exists()).map_or_else(|| self.folder(), Ok)
    }
}

impl Folder {
    pub(crate) fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    pub(crate) fn registration(&self) -> PathBuf {
        self.0.join("registration.yaml")
    }

    /// Where a running gateway leaves its address and token.
    pub(crate) fn contact(&self) -> PathBuf {
        self.0.join("gateway.json")
    }

    pub(crate) fn gateway_store(&self) -> PathBuf {
        self.0.join("gateway-data")
    }

    pub(crate) fn appservice_store(&self) -> PathBuf {
        self.0.join("appservice-data")
    }

    /// The session of an ordinary account. Its presence turns that mode on.
    pub(crate) fn session(&self) -> PathBuf {
        self.0.join("account.json")
    }

    /// The name that the venue last ran under. It is in every Matrix ID, so a forgotten flag must not change it.
    pub(crate) fn last_name(&self) -> PathBuf {
        self.0.join("venue-name.json")
    }

    pub(crate) fn account_store(&self) -> PathBuf {
        self.0.join("account-data")
    }

    /// The files that the charters were last read from.
    pub(crate) fn charter_files(&self) -> PathBuf {
        self.0.join("charter-files.json")
    }

    /// Every store that is there.
    pub(crate) fn stores(&self) -> Result<Vec<PathBuf>> {
        let mut stores = vec![self.gateway_store(), self.appservice_store()];
        stores.extend(entries(&self.account_store())?);
        stores.retain(|path| path.is_dir());
        Ok(stores)
    }

    pub(crate) fn existing_record(&self) -> Result<PathBuf> {
        let record = self.gateway_store();
        anyhow::ensure!(record.exists(), words!("cli-no-record", folder = self.0.display()));
        Ok(record)
    }

    pub(crate) fn engine_of(&self, store: &Path) -> Engine {
        if store == self.gateway_store() { Engine::Sqlite } else { Engine::Sled }
    }

    /// Where what lies in this folder would lie in another.
    pub(crate) fn same_place_in(&self, other: &Path, path: &Path) -> Result<PathBuf> {
        Ok(other.join(path.strip_prefix(&self.0)?))
    }

    /// Its ending keeps it out of an export.
    pub(crate) fn service_keys(&self) -> PathBuf {
        self.0.join("service-keys.secret")
    }

    /// The certificate that the gateway has made, with its key.
    pub(crate) fn own_certificate(&self) -> PathBuf {
        self.0.join("own-certificate.pem")
    }

    pub(crate) fn keys(&self) -> PathBuf {
        self.0.join("keys")
    }

    pub(crate) fn venue_tokens(&self) -> VenueTokens {
        VenueTokens::at(self.0.join("venues.json"))
    }
}

/// Empty if there is no such folder.
pub(crate) fn entries(dir: &Path) -> Result<Vec<PathBuf>> {
    if !dir.is_dir() {
        return Ok(Vec::new());
    }
    let listed = fs::read_dir(dir).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    listed.with_context(|| words!("cli-cannot-read", path = dir.display()))
}

/// Makes a folder that only its owner can enter, where the system has such a thing. Missing parents are ordinary.
pub(crate) fn create_private_dir(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| builder.recursive(true).create(path));
    made.with_context(|| words!("cli-cannot-make-folder", path = path.display()))
}

/// Writes a whole file or none of it, readable only by its owner.
pub(crate) fn write_private(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let mut draft = tempfile::NamedTempFile::new_in(path.with_file_name("."))?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        anyhow::Ok(draft.persist(path).map(drop)?)
    };
    write().with_context(|| words!("cli-cannot-write", path = path.display()))
}

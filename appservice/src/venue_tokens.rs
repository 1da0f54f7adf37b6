//! The venues that may dial this appservice.

use std::{collections::BTreeMap, fs, io, path::PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use stackchan_protocol::{VenueName, text};

const FORMAT: u32 = 1;

/// A file of hashed tokens. It is apart from the store, so that it can change while the appservice runs.
#[derive(Debug, Clone)]
pub struct VenueTokens(PathBuf);

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    format: u32,
    token_hashes: BTreeMap<VenueName, String>,
    #[serde(default)]
    max_puppets: BTreeMap<VenueName, usize>,
    #[serde(default)]
    max_rooms: BTreeMap<VenueName, usize>,
}

/// The most that one venue may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Caps {
    /// All that it has ever had, since Matrix users cannot be taken back.
    pub puppets: usize,
    /// The rooms that it may be in.
    pub rooms: usize,
}

impl Default for Caps {
    fn default() -> Self {
        Self { puppets: 256, rooms: 100 }
    }
}

impl VenueTokens {
    /// The tokens in this file, which is not read until they are needed.
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    /// The venues that have a token.
    pub fn names(&self) -> io::Result<Vec<VenueName>> {
        Ok(self.read()?.token_hashes.into_keys().collect())
    }

    /// Gives the venue a new token, in place of any that it had.
    pub fn issue(&self, venue: &VenueName) -> io::Result<String> {
        let token = hex::encode(rand::random::<[u8; 24]>());
        self.change(|file| file.token_hashes.insert(venue.clone(), hash(&token))).map(|_| token)
    }

    /// Returns whether the venue had a token.
    pub fn revoke(&self, venue: &VenueName) -> io::Result<bool> {
        self.change(|file| file.token_hashes.remove(venue).is_some())
    }

    /// Changes the caps that are given.
    pub fn set_caps(&self, venue: &VenueName, puppets: Option<usize>, rooms: Option<usize>) -> io::Result<()> {
        self.change(|file| {
            if let Some(most) = puppets {
                file.max_puppets.insert(venue.clone(), most);
            }
            if let Some(most) = rooms {
                file.max_rooms.insert(venue.clone(), most);
            }
        })
    }

    /// The venue's own caps, with `usual` for those that it lacks or that cannot be read.
    pub fn caps_of(&self, venue: &VenueName, usual: Caps) -> Caps {
        let Ok(file) = self.read() else { return usual };
        let own = |caps: &BTreeMap<VenueName, usize>| caps.get(venue).copied();
        Caps {
            puppets: own(&file.max_puppets).unwrap_or(usual.puppets),
            rooms: own(&file.max_rooms).unwrap_or(usual.rooms),
        }
    }

    pub(crate) fn venue_with(&self, token: &str) -> io::Result<Option<VenueName>> {
        let hash = hash(token);
        Ok(self.read()?.token_hashes.into_iter().find(|(_, known)| *known == hash).map(|(venue, _)| venue))
    }

    fn change<T>(&self, change: impl FnOnce(&mut File) -> T) -> io::Result<T> {
        let lock = fs::File::create(self.0.with_extension("lock"))?;
        lock.lock()?;
        let mut file = self.read()?;
        let outcome = change(&mut file);
        let mut draft = tempfile::NamedTempFile::new_in(self.0.with_file_name("."))?;
        serde_json::to_writer_pretty(&mut draft, &file)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.0)?;
        Ok(outcome)
    }

    fn read(&self) -> io::Result<File> {
        let damaged = |why: &dyn std::fmt::Display| io::Error::other(format!("{}: {why}", self.0.display()));
        let file: File = match fs::read(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(File { format: FORMAT, ..File::default() });
            }
            bytes => serde_json::from_slice(&bytes.map_err(|why| damaged(&why))?).map_err(|why| damaged(&why))?,
        };
        if file.format > FORMAT { Err(damaged(&text!("start-newer-tokens").in_process_language())) } else { Ok(file) }
    }
}

pub(crate) fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}

//! The venues that may dial this appservice.

use std::{collections::BTreeMap, fs, io, path::PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use stackchan_protocol::VenueName;

const FORMAT: u32 = 1;

/// A file of hashed tokens. It is apart from the store, so that it can change while the appservice runs.
#[derive(Debug, Clone)]
pub struct VenueTokens(PathBuf);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    format: u32,
    token_hashes: BTreeMap<VenueName, String>,
}

impl VenueTokens {
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn names(&self) -> io::Result<Vec<VenueName>> {
        Ok(self.read()?.token_hashes.into_keys().collect())
    }

    /// Gives the venue a new token, in place of any that it had.
    pub fn issue(&self, venue: &VenueName) -> io::Result<String> {
        let lock = fs::File::create(self.0.with_extension("lock"))?;
        lock.lock()?;
        let token = hex::encode(rand::random::<[u8; 24]>());
        let mut file = self.read()?;
        file.token_hashes.insert(venue.clone(), hash(&token));
        let mut draft = tempfile::NamedTempFile::new_in(self.0.with_file_name("."))?;
        serde_json::to_writer_pretty(&mut draft, &file)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.0)?;
        Ok(token)
    }

    pub(crate) fn venue_with(&self, token: &str) -> io::Result<Option<VenueName>> {
        let hash = hash(token);
        Ok(self.read()?.token_hashes.into_iter().find(|(_, known)| *known == hash).map(|(venue, _)| venue))
    }

    fn read(&self) -> io::Result<File> {
        let damaged = |why: &dyn std::fmt::Display| io::Error::other(format!("{}: {why}", self.0.display()));
        let file: File = match fs::read(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(File { format: FORMAT, token_hashes: BTreeMap::new() });
            }
            bytes => serde_json::from_slice(&bytes.map_err(|why| damaged(&why))?).map_err(|why| damaged(&why))?,
        };
        if file.format > FORMAT { Err(damaged(&"it was written by a newer version")) } else { Ok(file) }
    }
}

pub(crate) fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}

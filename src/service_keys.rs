//! The keys that the owner has typed into the console. Each is kept for one server, and goes to no other.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use url::Url;

use crate::{
    folder::{Folder, write_private},
    text_file,
    words::words,
};

/// By scheme, host and port.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct ServiceKeys(BTreeMap<String, String>);

impl ServiceKeys {
    pub(crate) fn read(folder: &Folder) -> Result<Self> {
        let file = folder.service_keys();
        if !file.exists() {
            return Ok(Self::default());
        }
        // The parser's own words could quote a key.
        let damaged = |_| anyhow!(words!("setup-keys-damaged", path = file.display()));
        serde_json::from_str(&text_file::read(&file)?).map(Self).map_err(damaged)
    }

    pub(crate) fn write(&self, folder: &Folder) -> Result<()> {
        if self.0.is_empty() {
            return Ok(std::fs::remove_file(folder.service_keys())?);
        }
        write_private(&folder.service_keys(), &serde_json::to_string(&self.0)?)
    }

    pub(crate) fn for_server(&self, url: &Url) -> Option<&str> {
        self.0.get(&server_of(url)).map(String::as_str)
    }

    pub(crate) fn keep(&mut self, url: &Url, key: String) {
        self.0.insert(server_of(url), key);
    }

    pub(crate) fn keep_only_for(&mut self, urls: &[Url]) {
        self.0.retain(|server, _| urls.iter().any(|url| server_of(url) == *server));
    }
}

fn server_of(url: &Url) -> String {
    url.origin().ascii_serialization()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_goes_to_its_own_server_alone() {
        let url = |text: &str| Url::parse(text).unwrap();
        let mut keys = ServiceKeys::default();
        keys.keep(&url("https://ai.example/v1"), "secret".into());
        assert_eq!(keys.for_server(&url("https://ai.example:443/v1/audio")), Some("secret"));
        for other in ["http://ai.example/v1", "https://ai.example:8443/v1", "https://ai.example.org/v1"] {
            assert_eq!(keys.for_server(&url(other)), None, "{other}");
        }
        keys.keep_only_for(&[url("https://other.example")]);
        assert_eq!(keys.for_server(&url("https://ai.example/v1")), None);
    }
}

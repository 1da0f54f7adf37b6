//! A charter as a file: reading it, saying where a mistake is, and noticing edits.

mod mistake;
mod outline;
mod reading;

use std::{
    convert::Infallible,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, anyhow};
use stackchan_gateway::api::Command;
use stackchan_protocol::{Charter, Text, text};

use self::reading::parse;
use crate::{
    folder::{Folder, write_private},
    operator_client::OperatorClient,
    text_file,
    words::{language, words},
};

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// The error starts with `FILE:LINE: KEY:`.
pub(crate) fn read(path: &Path) -> Result<Charter> {
    let text = text_file::read(path)?;
    parse(&text).map_err(|(line, why)| anyhow!("{}:{line}: {}", path.display(), why.in_language(language())))
}

/// For a charter that was typed or pasted.
pub(crate) fn read_text(text: &str) -> Result<Charter, Text> {
    parse(text).map_err(|(line, why)| text!("cli-charter-at-line", line, why))
}

/// The store keeps the charters themselves. This keeps their files in force too, for as long as they are there.
pub(crate) fn remember(folder: &Folder, files: &[PathBuf]) -> Result<()> {
    let root = std::path::absolute(&folder.0)?;
    let mut names = Vec::new();
    for file in files {
        // One that is in the folder moves with it.
        let file = std::path::absolute(file)?;
        names.extend(file.strip_prefix(&root).unwrap_or(&file).to_str().map(str::to_owned));
    }
    write_private(&folder.charter_files(), &serde_json::to_string(&names)?)
}

pub(crate) fn remembered(folder: &Folder) -> Vec<PathBuf> {
    let json = std::fs::read(folder.charter_files()).unwrap_or_default();
    let names: Vec<String> = serde_json::from_slice(&json).unwrap_or_default();
    names.iter().map(|name| folder.0.join(name)).filter(|file| file.is_file()).collect()
}

/// Hands each edit to the running gateway. A file with a mistake changes nothing. Each comes with the charter that is
/// in force, if that was read from it.
pub(crate) async fn watch(folder: &Folder, files: Vec<(PathBuf, Option<Charter>)>) -> Infallible {
    let mut files: Vec<_> =
        files.into_iter().map(|(path, charter)| (path, charter, text_file::Edits::default())).collect();
    while !files.is_empty() {
        tokio::time::sleep(LOOK_EVERY).await;
        for (path, in_force, edits) in &mut files {
            if edits.has_a_new_one(path)
                && let Err(why) = amend(folder, path, in_force).await
            {
                tracing::warn!("the charter stays as it was: {why:#}");
            }
        }
    }
    std::future::pending().await
}

async fn amend(folder: &Folder, path: &Path, in_force: &mut Option<Charter>) -> Result<()> {
    let charter = read(path)?;
    let has_its_band = in_force.as_ref().is_none_or(|in_force| in_force.band == charter.band);
    anyhow::ensure!(has_its_band, words!("cli-charter-new-band", path = path.display()));
    if in_force.as_ref() != Some(&charter) {
        OperatorClient::in_folder(folder)?.command(Command::SetCharter { charter: Box::new(charter.clone()) }).await?;
        match in_force {
            Some(_) => tracing::info!("the charter of {} has been updated", charter.band),
            None => tracing::info!("the charter of {} is as {} has it", charter.band, path.display()),
        }
        *in_force = Some(charter);
    }
    Ok(())
}

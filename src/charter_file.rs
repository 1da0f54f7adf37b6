//! A charter as a file: reading it, saying where a mistake is, and noticing edits.

use std::{
    convert::Infallible,
    fmt,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, anyhow};
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_saphyr::Spanned;
use stackchan_gateway::api::Command;
use stackchan_protocol::Charter;

use crate::{
    folder::{Folder, write_private},
    operator_client::OperatorClient,
    text_file,
    words::words,
};

/// Polled, since editors replace files in many ways and shared folders send no events.
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Where each key and item of a YAML file starts, in the file's order.
#[derive(Default)]
struct Outline(Vec<Place>);

struct Place {
    /// Such as `.members[1].name`.
    path: String,
    at: (u64, u64),
}

/// The error starts with `FILE:LINE: KEY:`.
pub(crate) fn read(path: &Path) -> Result<Charter> {
    let text = text_file::read(path)?;
    parse(&text).map_err(|(line, why)| anyhow!("{}:{line}: {why}", path.display()))
}

/// For a charter that was typed or pasted.
pub(crate) fn read_text(text: &str) -> Result<Charter, String> {
    parse(text).map_err(|(line, why)| words!("cli-charter-at-line", line, why))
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
    let mut files: Vec<_> = files.into_iter().map(|(path, charter)| (path, charter, None, None)).collect();
    while !files.is_empty() {
        tokio::time::sleep(LOOK_EVERY).await;
        for (path, in_force, seen, handled) in &mut files {
            let stamp = std::fs::metadata(&*path).ok().map(|file| (file.modified().ok(), file.len()));
            // Half a file can be a valid charter, so it must stand still first.
            if seen.replace(stamp) != Some(stamp) || handled.replace(stamp) == Some(stamp) {
                continue;
            }
            if let Err(why) = amend(folder, path, in_force).await {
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

fn parse(text: &str) -> Result<Charter, (u64, String)> {
    let text = text_file::tidy(text);
    if text.trim().is_empty() {
        return Err((1, words!("cli-charter-empty")));
    }
    parse_tidy(&text).map_err(|(line, why)| match text_file::look_alike(&text) {
        Some((slip, what)) if slip == line => (line, what),
        Some((slip, what)) => (line, words!("cli-charter-see-also", why, slip, what)),
        None => (line, why),
    })
}

fn parse_tidy(text: &str) -> Result<Charter, (u64, String)> {
    let outline = || text_file::parse_yaml::<Outline>(text).unwrap_or_default().0;
    let charter: Charter = text_file::parse_yaml(text).map_err(|error| {
        let at = error.location().map_or((1, 1), |at| (at.line().max(1), at.column()));
        let why = error.to_string();
        let why = why.rsplit_once(" at line ").map_or(why.as_str(), |(why, _)| why);
        let key = match outline().into_iter().rfind(|place| place.at <= at) {
            Some(place) if !why.contains("missing field `band`") => format!("{}: ", place.path.trim_start_matches('.')),
            _ => String::new(),
        };
        let problem = format!("{key}{why}");
        match hint(why, text.lines().nth(at.0 as usize - 1).unwrap_or_default()) {
            Some(hint) => (at.0, words!("cli-charter-with-hint", problem, hint)),
            None => (at.0, problem),
        }
    })?;
    charter.validate().map_err(|why| {
        let key = format!(".{}", why.split([':', ' ']).next().unwrap_or_default());
        let places = outline().into_iter().filter(|place| key.starts_with(&place.path));
        (places.max_by_key(|place| place.path.len()).map_or(1, |place| place.at.0), why)
    })?;
    Ok(charter)
}

fn hint(why: &str, line: &str) -> Option<String> {
    let indent = &line[..line.len() - line.trim_start().len()];
    if indent.contains('\t') {
        return Some(words!("cli-charter-hint-tab"));
    }
    if let Some((typed, known)) = why.strip_prefix("unknown ").and_then(|rest| rest.split_once('`')?.1.split_once('`'))
    {
        let known = known
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| !["expected", "one", "of"].contains(word));
        let nearest = known
            .map(|word| (strsim::jaro(&typed.to_lowercase(), &word.to_lowercase()), word))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, word)) = nearest.filter(|(likeness, _)| *likeness > 0.8) {
            return Some(words!("cli-charter-hint-spelling", word));
        }
    }
    if why.contains("null") {
        Some(words!("cli-charter-hint-value"))
    } else if line.contains(": ") && (why.contains("string") || why.contains("mapping values")) {
        Some(words!("cli-charter-hint-colon"))
    } else if line.contains("- @") || line.contains("[@") {
        Some(words!("cli-charter-hint-at-sign"))
    } else {
        None
    }
}

impl Outline {
    fn add(&mut self, path: &str, at: serde_saphyr::Location, inner: Self) {
        self.0.push(Place { path: path.to_owned(), at: (at.line(), at.column()) });
        self.0.extend(inner.0.into_iter().map(|place| Place { path: format!("{path}{}", place.path), ..place }));
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! leaves {
    ($($visit:ident($($kind:ty)?)),*) => { $(fn $visit<E>(self $(, _: $kind)?) -> Result<Self, E> { Ok(self) })* };
}

impl<'de> Visitor<'de> for Outline {
    type Value = Self;

    leaves!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str), visit_unit());

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("YAML")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        for index in 0.. {
            let Some(item) = items.next_element::<Spanned<Self>>()? else { break };
            self.add(&format!("[{index}]"), item.referenced, item.value);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, inner)) = entries.next_entry::<Spanned<String>, Self>()? {
            self.add(&format!(".{}", key.value), key.referenced, inner);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_placed_by_line_and_key() {
        let cases = [
            ("band: a\nmembers:\n  - name: x\n    breif: y", 4, "members[0].breif: ", "did you mean brief?"),
            ("band: a\nmembers:\n  - name: x\n  - role: y", 4, "members[1]", "missing field `name`"),
            ("band: a\nmembers:\n  - name: x\n  - name: x", 4, "members[1].name: ", "two seats"),
            ("band: a\nlimits:\n  pause_ms: 1\n  bid_ms: 1", 4, "limits.bid_ms: ", "outside 10 to 5000"),
            ("band: a\nlimits:\n  pause_ms: soon", 3, "limits.pause_ms: ", ""),
            ("band: a\nrules:\n  - fine\n  - note: be kind", 4, "rules[1]", "needs quotes"),
            ("band: a\n\nhost: {type: agentParticipant}", 3, "host.seat: ", "needs a seat"),
            ("band: a\nhost:\n  type: polcy", 3, "host.type: ", "did you mean policy?"),
            ("band: a\ntools:\n  - kanban\n  - name: wiki\n    ulr: x", 4, "tools[1]", "unknown field `ulr`"),
            ("band: a\nrules:\n\t- x", 3, "", "has a tab"),
            (&format!("band: a\ndemo: {}{}", "[".repeat(60), "]".repeat(60)), 2, "", "depth"),
            (
                &format!("band: a\nmembers:\n  - name: x\n    brief: {}", "あ".repeat(8001)),
                4,
                "members[0].brief",
                "24000",
            ),
            ("purpose: x", 1, "", "missing field `band`"),
        ];
        for (text, line, key, words) in cases {
            let (found, why) = parse(text).unwrap_err();
            assert!(found == line && why.starts_with(key) && why.contains(words), "{text:?}: {found}: {why}");
        }
    }

    const CLEAN: &str = "band: a\npurpose: 雑談\nmembers:\n  - name: x\n    role: judge\n";

    #[test]
    fn a_charter_as_people_save_it_is_read_as_the_clean_one_or_the_cause_is_named() {
        for saved in [
            format!("\u{feff}{CLEAN}"),
            CLEAN.replace('\n', "\r\n"),
            CLEAN.replace('\n', "\r"),
            CLEAN.replace('\n', "\u{3000}\n"),
        ] {
            assert_eq!(parse(&saved), parse(CLEAN), "{saved:?}");
        }
        let slips = [
            ("band: ", "band：", "not with ："),
            ("purpose: ", "purpose：", "not with ："),
            ("name: ", "name：", "not with ："),
            ("role: ", "role:\u{3000}", "full-width space"),
            ("purpose: ", "purpose:\u{a0}", "no-break space"),
            ("  - ", "\u{3000}- ", "full-width space"),
            ("- ", "-\u{3000}", "full-width space"),
            ("band", "```yaml\nband", "Markdown"),
            (CLEAN, "\n", "empty"),
        ];
        for (clean, typed, cause) in slips {
            let (_, why) = parse(&CLEAN.replace(clean, typed)).unwrap_err();
            assert!(why.contains(cause), "{typed:?}: {why}");
        }
    }

    #[test]
    fn fuzz_charters() {
        let seeds = [CLEAN, include_str!("../charters/team.yml"), include_str!("../charters/talk-show.yml")];
        crate::fuzz::with_text(&seeds, |text| parse(text).is_ok());
    }
}

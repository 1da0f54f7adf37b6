use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use stackchan_protocol::{Charter, ConversationId};

use crate::{
    charter_file,
    process::{printable, say},
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Check {
        #[arg(default_value = "band.yml")]
        file: PathBuf,
    },
    New {
        #[arg(default_value = "band.yml")]
        file: PathBuf,
        #[arg(long, default_value = "my-band")]
        band: ConversationId,
        #[arg(long, default_value = "en", value_parser = ["en", "ja"])]
        language: String,
    },
}

pub(crate) fn run(args: Args) -> Result<()> {
    match args.action {
        Action::Check { file } => check(&file),
        Action::New { file, band, language } => {
            let starter =
                if language == "ja" { include_str!("starter.ja.yml") } else { include_str!("starter.en.yml") };
            // A JSON string is a YAML string too.
            let text = starter.replace("{band}", &serde_json::to_string(&band)?);
            let created = std::fs::File::create_new(&file).and_then(|mut new| new.write_all(text.as_bytes()));
            created.with_context(|| words!("cli-charter-cannot-write", path = file.display()))?;
            say(words!("cli-charter-written", path = file.display()))
        }
    }
}

fn check(file: &Path) -> Result<()> {
    let charter = charter_file::read(file)?;
    let seats: Vec<_> = charter.members.iter().map(|seat| seat.name.as_str()).collect();
    let verdict = if seats.is_empty() {
        words!("cli-charter-valid-open", path = file.display(), band = charter.band)
    } else {
        words!("cli-charter-valid-seats", path = file.display(), band = charter.band, seats = seats.join(", "))
    };
    say(printable(&verdict))?;
    doubts(&charter).iter().try_for_each(|doubt| say(printable(&words!("cli-charter-warning", doubt))))
}

/// What is allowed, and yet is likely a slip.
fn doubts(charter: &Charter) -> Vec<String> {
    let is_known = |name: &String| {
        charter.members.is_empty()
            || charter
                .members
                .iter()
                .any(|seat| seat.name == *name || seat.role.as_ref() == Some(name) || seat.aliases.contains(name))
    };
    let openers = charter.topics.iter().enumerate().map(|(at, topic)| (format!("topics[{at}].first"), &topic.first));
    let owners = charter.tools.iter().enumerate().map(|(at, tool)| (format!("tools[{at}].owner"), &tool.owner));
    let unknown =
        openers.chain(owners).filter_map(|(key, name)| Some((key, name.as_ref().filter(|name| !is_known(name))?)));
    unknown.map(|(key, name)| words!("cli-charter-unknown-name", key, name = format!("{name:?}"))).collect()
}

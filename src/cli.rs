//! The commands. What `--help` says of them is in the catalogue.

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{
    check_device,
    commands::{
        backup, charter, delete, doctor, explain, follow, host, init, invite, log, login, mcp, mind, open, ota_url,
        pages, requests, robots, salvage, seat, serve, status, talk, venue, widget,
    },
    demo, help, phone_host,
    process::say,
    rehearsal, words,
};

#[derive(Parser)]
#[command(name = "stackchan-bridge", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Args),
    Init(init::Args),
    Login(login::Args),
    Logout(login::LogoutArgs),
    Serve(serve::VenueArgs),
    Gateway(serve::GatewayArgs),
    Appservice(serve::AppserviceArgs),
    Venue(venue::Args),
    Invite(invite::Args),
    Follow(follow::Args),
    Unfollow(follow::UnfollowArgs),
    Host(host::Args),
    Unhost(host::UnhostArgs),
    Doctor(doctor::Args),
    Status(status::Args),
    Pages(pages::Args),
    PhoneHost(phone_host::Args),
    Widget(widget::Args),
    Silence(pages::SilenceArgs),
    Robots(robots::Args),
    Prompt(mind::PromptArgs),
    Memory(mind::MemoryArgs),
    Rehearse(rehearsal::Args),
    OtaUrl(ota_url::Args),
    CheckDevice(check_device::Args),
    Talk(talk::Args),
    Requests(requests::Args),
    Trace(requests::TraceArgs),
    Log(log::Args),
    Delete(delete::Args),
    Charter(charter::Args),
    Join(seat::Args),
    Send(seat::SendArgs),
    Inbox(seat::Args),
    Wait(seat::WaitArgs),
    Leave(seat::Args),
    Token(seat::Args),
    Mcp(mcp::Args),
    Export(backup::Args),
    Import(backup::Args),
    Salvage(salvage::Args),
    Explain,
    Schema,
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    /// Ends the process on wrong usage, and after `--help`.
    pub(crate) fn of_this_process() -> Self {
        let matches = Self::with_help().get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.format(&mut Self::with_help()).exit())
    }

    pub(crate) async fn run(self) -> Result<()> {
        match self.command {
            Some(command) => command.run().await,
            None => open::run().await,
        }
    }

    fn with_help() -> clap::Command {
        help::describe(Self::command(), words::language())
    }
}

impl Command {
    async fn run(self) -> Result<()> {
        match self {
            Self::Demo(args) => demo::run(args).await,
            Self::Init(args) => init::run(&args),
            Self::Serve(args) => serve::both(args).await,
            Self::Gateway(args) => serve::gateway(args).await,
            Self::Appservice(args) => serve::appservice(args).await,
            Self::Venue(args) => venue::run(args),
            Self::Invite(args) => invite::run(args).await,
            Self::Follow(args) => follow::run(args).await,
            Self::Status(args) => status::run(args).await,
            Self::Pages(args) => pages::run(args).await,
            Self::PhoneHost(args) => phone_host::write(&args),
            Self::Widget(args) => widget::run(args).await,
            Self::Silence(args) => pages::silence(args).await,
            Self::Robots(args) => robots::run(args).await,
            Self::Prompt(args) => mind::prompt(args).await,
            Self::Memory(args) => mind::memory(args).await,
            Self::Rehearse(args) => rehearsal::run(args).await,
            Self::OtaUrl(args) => ota_url::run(args),
            Self::CheckDevice(args) => check_device::run(args).await,
            Self::Talk(args) => talk::run(args).await,
            Self::Requests(args) => requests::run(args).await,
            Self::Trace(args) => requests::trace(args).await,
            Self::Log(args) => log::run(args).await,
            Self::Delete(args) => delete::run(args).await,
            Self::Login(args) => login::run(args).await,
            Self::Logout(args) => login::logout(args).await,
            Self::Unfollow(args) => follow::unfollow(args).await,
            Self::Host(args) => host::run(args).await,
            Self::Unhost(args) => host::unhost(args).await,
            Self::Doctor(args) => doctor::run(args).await,
            Self::Export(args) => backup::export(&args),
            Self::Import(args) => backup::import(args).await,
            Self::Salvage(args) => salvage::run(&args),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::with_help(), "stackchan-bridge", &mut script);
                // clap_complete 4.6 spells a hyphenated name in two ways, and then completes no subcommand in bash.
                say(String::from_utf8_lossy(&script)
                    .replace("stackchan__subcmd__bridge", "stackchan__bridge")
                    .trim_end())
            }
            Self::Charter(args) => charter::run(args),
            Self::Join(args) => seat::join(args).await,
            Self::Send(args) => seat::send(args).await,
            Self::Inbox(args) => seat::inbox(args).await,
            Self::Wait(args) => seat::wait(args).await,
            Self::Leave(args) => seat::leave(args).await,
            Self::Token(args) => seat::token(args).await,
            Self::Mcp(args) => mcp::run(args).await,
            Self::Explain => explain::run(),
            Self::Schema => say(format_args!("{:#}", stackchan_protocol::json_schema())),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use stackchan_protocol::{Language, look_up, templates};

    use super::*;

    /// Arguments whose names say it all.
    const WITHOUT_HELP: [&str; 18] = [
        "venue-add--name",
        "venue-revoke--name",
        "venue-cap--name",
        "venue-cap--puppets",
        "venue-cap--rooms",
        "robots-approve--robot",
        "robots-rename--robot",
        "robots-rename--name",
        "robots-set--robot",
        "robots-test--robot",
        "robots-revoke--robot",
        "robots-invite--robot",
        "robots-invite--seat",
        "requests--request",
        "charter-check--file",
        "charter-new--file",
        "charter-new--language",
        "completions--shell",
    ];

    #[test]
    fn everything_has_help_in_both_languages_and_no_help_is_unused() {
        for language in [Language::En, Language::Ja] {
            let mut used = BTreeSet::new();
            let mut is_found = |id: String| {
                let has_text = look_up(language, &id).is_some();
                used.insert(id);
                has_text
            };
            let root = Cli::command();
            let mut unvisited = vec![(root.get_name().to_owned(), &root)];
            while let Some((path, command)) = unvisited.pop() {
                // These take their words from elsewhere.
                let is_exempt = path.starts_with("talk-");
                assert!(is_found(format!("help-{path}")) || is_exempt, "{path} has no help in {language:?}");
                is_found(format!("help-after-{path}"));
                for argument in command.get_arguments() {
                    let name = format!("{path}--{}", argument.get_id());
                    let has_help = is_found(format!("help-{name}")) || is_found(format!("help--{}", argument.get_id()));
                    let needs_none = is_exempt || argument.is_hide_set() || WITHOUT_HELP.contains(&name.as_str());
                    assert!(has_help || needs_none, "{name} has no help in {language:?}");
                }
                let prefix = if path == root.get_name() { String::new() } else { format!("{path}-") };
                for inner in command.get_subcommands() {
                    unvisited.push((format!("{prefix}{}", inner.get_name()), inner));
                }
            }
            for (id, _) in templates(language, "help").unwrap() {
                assert!(used.contains(&id), "{id} is the help of nothing");
            }
        }
    }

    #[test]
    fn the_help_is_in_the_language_that_was_asked_for() {
        let root = help::describe(Cli::command(), Language::Ja);
        let code = root.find_subcommand("robots").unwrap().find_subcommand("code").unwrap();
        assert_eq!(code.get_about().unwrap().to_string(), "参加コードを表示します");
        let renew = code.get_arguments().next().unwrap();
        assert_eq!(Language::of(&renew.get_help().unwrap().to_string()), Language::Ja);
    }
}

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::{
    check_device,
    commands::{
        backup, charter, delete, doctor, explain, follow, init, invite, log, login, mcp, ota_url, pages, requests,
        robots, salvage, seat, serve, status, talk, venue,
    },
    demo,
    process::say,
};

const EXIT_CODES: &str = "Exit codes: 0 done, 1 failed, 2 wrong usage, 3 timed out (run it again), \
                          4 the conversation has ended, 5 not your turn, 6 no such seat or not joined, 7 refused";

/// Lets Stack-chan robots, AI agents and people talk in turn, on a LAN and across Matrix.
#[derive(Parser)]
#[command(name = "stackchan-bridge", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run the whole system on this machine, with nothing to configure
    Demo(demo::Args),
    /// Write config.toml and registration.yaml for your own homeserver
    Init(init::Args),
    /// Sign in to an ordinary Matrix account, in place of `init`
    Login(login::Args),
    /// Sign out of that account
    Logout(login::LogoutArgs),
    /// Run a venue, and the appservice too if the folder has one configured
    Serve(serve::VenueArgs),
    /// Run a venue alone, which may dial an appservice elsewhere
    Gateway(serve::GatewayArgs),
    /// Run the appservice alone
    Appservice(serve::AppserviceArgs),
    /// Manage the venues that may dial this appservice
    Venue(venue::Args),
    /// Invite a person, or another venue's host, to the room
    Invite(invite::Args),
    /// Follow a room from now on
    Follow(follow::Args),
    /// Leave a room
    Unfollow(follow::UnfollowArgs),
    /// Check the stored data and each hop from a robot to a room, and name the fix of what is wrong
    Doctor(doctor::Args),
    /// Show the link, the conversations and who is in them
    Status(status::Args),
    /// Print the links to the stage and the console
    Pages(pages::Args),
    /// Silence the whole venue at once
    Silence(pages::SilenceArgs),
    /// List, add, approve, rename, test and revoke robots
    Robots(robots::Args),
    /// Show or change which server a factory robot asks, in a backup of its settings
    OtaUrl(ota_url::Args),
    /// Put a device through the protocol, and report each rule that it breaks
    CheckDevice(check_device::Args),
    /// Steer a conversation, or speak in it
    Talk(talk::Args),
    /// Show which requests are open and who must move, or make a move as a person
    Requests(requests::Args),
    /// Tell a request's whole story
    Trace(requests::TraceArgs),
    /// Print or search a conversation's record, whether or not the gateway runs
    Log(log::Args),
    /// Delete a line, or all lines of one person, from the record, the room and the ghosts
    Delete(delete::Args),
    /// Check a charter, or write one to start from
    Charter(charter::Args),
    /// Take a seat, and print its briefing. With a band.yml and no gateway, it starts one
    #[command(after_help = EXIT_CODES)]
    Join(seat::Args),
    /// Speak from a seat. With - as the text, it is read from standard input
    #[command(after_help = EXIT_CODES)]
    Send(seat::SendArgs),
    /// Print what a seat has not yet received
    #[command(after_help = EXIT_CODES)]
    Inbox(seat::Args),
    /// Wait for a message or the seat's turn, and print what is new
    #[command(after_help = EXIT_CODES)]
    Wait(seat::WaitArgs),
    /// Give up a seat
    #[command(after_help = EXIT_CODES)]
    Leave(seat::Args),
    /// Print a token that holds one seat and nothing else, for an agent on another machine
    Token(seat::Args),
    /// Offer a seat as MCP tools, on standard input and output
    Mcp(mcp::Args),
    /// Write a venue's whole folder to one file, also while it runs
    Export(backup::Args),
    /// Make a folder from such a file
    Import(backup::Args),
    /// Copy what can be read of a damaged folder into a new one
    Salvage(salvage::Args),
    /// Say whom each line addresses. Reads JSON lines with members, from and text on standard input
    Explain,
    /// Print the JSON Schema of the device protocol
    Schema,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub(crate) async fn run(self) -> Result<()> {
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
            Self::Silence(args) => pages::silence(args).await,
            Self::Robots(args) => robots::run(args).await,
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
            Self::Doctor(args) => doctor::run(args).await,
            Self::Export(args) => backup::export(&args),
            Self::Import(args) => backup::import(&args).await,
            Self::Salvage(args) => salvage::run(&args),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "stackchan-bridge", &mut script);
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

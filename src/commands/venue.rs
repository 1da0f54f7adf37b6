use anyhow::{Context, Result, ensure};
use stackchan_appservice::{Caps, VenueTokens};
use stackchan_gateway::reachable_addresses;
use stackchan_link::LinkAddress;
use stackchan_protocol::VenueName;
use url::{Host, Url};

use crate::{
    config::{self, Config},
    folder::FolderArg,
    matrix_side::matrix_of,
    process::say,
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    dir: FolderArg,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Add {
        name: VenueName,
        #[arg(long)]
        replace: bool,
    },
    Revoke {
        name: VenueName,
    },
    Cap {
        name: VenueName,
        #[arg(long, value_name = "N")]
        puppets: Option<usize>,
        #[arg(long, value_name = "N")]
        rooms: Option<usize>,
    },
    List,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let folder = args.dir.folder()?;
    let config = Config::load(&folder)?;
    matrix_of(&folder, &config)?;
    let tokens = folder.venue_tokens();
    let unknown = |name: &VenueName| words!("cli-venue-unknown", name);
    match args.action {
        Action::Add { name, replace } => add(&config, &tokens, &name, replace),
        Action::Revoke { name } => tokens.revoke(&name)?.then_some(()).with_context(|| unknown(&name)),
        Action::Cap { name, puppets, rooms } => {
            ensure!(tokens.names()?.contains(&name), unknown(&name));
            tokens.set_caps(&name, puppets, rooms)?;
            let Caps { puppets, rooms } = tokens.caps_of(&name, config.appservice.caps());
            say(words!("cli-venue-caps", name, puppets, rooms))
        }
        Action::List => tokens.names()?.iter().try_for_each(say),
    }
}

fn add(config: &Config, tokens: &VenueTokens, name: &VenueName, replace: bool) -> Result<()> {
    ensure!(replace || !tokens.names()?.contains(name), words!("cli-venue-exists", name));
    let url = link_url(&config.link)?;
    let is_local = url.host().is_some_and(|host| matches!(host, Host::Ipv4(ip) if ip.is_loopback()));
    let is_plain = url.scheme() == "ws";
    // Only the link goes to standard output, so that a script can take it as it is.
    say(LinkAddress::new(url, tokens.issue(name)?).reveal())?;
    eprintln!("{}", words!("cli-venue-link-secret", name));
    if is_local {
        eprintln!("{}", words!("cli-venue-link-local"));
    } else if is_plain {
        eprintln!("{}", words!("cli-venue-link-plain"));
    }
    Ok(())
}

fn link_url(link: &config::Link) -> Result<Url> {
    let scheme = if link.tls_certificate.is_some() { "wss" } else { "ws" };
    let given = link.url.clone().unwrap_or_else(|| reachable_addresses(link.listen)[0].to_string());
    let given = match given.split_once("://") {
        Some(("http", rest)) => format!("ws://{rest}"),
        Some(("https", rest)) => format!("wss://{rest}"),
        Some(_) => given,
        None => format!("{scheme}://{given}"),
    };
    let url = Url::parse(&given).ok().filter(|url| matches!(url.scheme(), "ws" | "wss"));
    let mut url = url.with_context(|| words!("cli-venue-bad-link-url"))?;
    if url.path() == "/" {
        url.set_path(stackchan_link::PATH);
    }
    Ok(url)
}

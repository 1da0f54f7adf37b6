//! `serve`, and its two halves `gateway` and `appservice`.

use std::{net::SocketAddr, path::PathBuf};

use anyhow::{Result, ensure};
use stackchan_adapters::xiaozhi;
use stackchan_protocol::{Charter, VenueName, limits};

use crate::{
    addresses, charter_file,
    config::{Config, LogFormat},
    folder::{Folder, FolderArg},
    live::Flags,
    matrix_side,
    node::Node,
    process::{say, say_row, start_logging, stop_signal},
    snapshot,
    words::words,
};

const MOST_OPEN_FILES: u64 = 10_240;
const LABEL_WIDTH: usize = 18;

#[derive(Default, clap::Args)]
pub(crate) struct VenueArgs {
    #[command(flatten)]
    dir: FolderArg,
    #[arg(long, value_name = "ADDR", value_parser = addresses::parse_address)]
    listen: Option<SocketAddr>,
    #[arg(long, value_name = "NAME")]
    venue: Option<VenueName>,
    #[arg(long, value_name = "CODE")]
    join_code: Option<String>,
    #[arg(long, value_name = "FILE")]
    charter: Vec<PathBuf>,
    #[arg(long, value_name = "ROOM")]
    follow: Vec<String>,
    #[arg(long, conflicts_with_all = ["charter", "follow"])]
    lobby: bool,
    #[arg(long)]
    no_mdns: bool,
}

#[derive(clap::Args)]
pub(crate) struct GatewayArgs {
    #[command(flatten)]
    venue: VenueArgs,
    #[arg(long)]
    link: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct AppserviceArgs {
    #[command(flatten)]
    dir: FolderArg,
}

pub(crate) async fn both(args: VenueArgs) -> Result<()> {
    run_venue(&args.dir.folder()?, args.lobby, Box::new(move |config| args.lay_over(config)), || Ok(())).await
}

/// `once_open` is called when the gateway has its port.
pub(crate) async fn with_no_flags(folder: &Folder, once_open: impl FnOnce() -> Result<()>) -> Result<()> {
    run_venue(folder, false, Box::new(|config| VenueArgs::default().lay_over(config)), once_open).await
}

pub(crate) async fn gateway(GatewayArgs { venue, link }: GatewayArgs) -> Result<()> {
    let folder = venue.dir.folder()?;
    let is_a_lobby = venue.lobby;
    let flags = move |config: &mut Config| {
        config.gateway.link = link.clone().or(config.gateway.link.take());
        config.matrix = None;
        venue.lay_over(config)
    };
    run_venue(&folder, is_a_lobby, Box::new(flags), || Ok(())).await
}

pub(crate) async fn appservice(args: AppserviceArgs) -> Result<()> {
    let folder = args.dir.folder()?;
    let config = Config::load(&folder)?;
    start_logging(&config.log)?;
    let stop = stop_signal()?;
    let appservice = matrix_side::open_appservice(&folder, &config, None).await?;
    tracing::info!("the appservice listens for its homeserver at {}", config.appservice.listen);
    let stores = vec![appservice.store()];
    tokio::select! {
        result = appservice.run(stop) => result?,
        never = snapshot::serve(&folder, stores) => match never {},
    }
    tracing::info!("stopped");
    Ok(())
}

async fn run_venue(
    folder: &Folder,
    is_a_lobby: bool,
    flags: Flags,
    once_open: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let mut config = Config::load(folder)?;
    flags(&mut config)?;
    start_logging(&config.log)?;
    // The usual allowance of 1,024 open files is less than the gateway's own limit on sockets.
    if let Err(why) = rlimit::increase_nofile_limit(MOST_OPEN_FILES) {
        tracing::warn!("the limit on open files stays as it is: {why}");
    }
    let stop = stop_signal()?;
    let files = &config.gateway.charters.clone();
    let log_format = config.log.format;
    let chosen_code = config.gateway.join_code.clone();
    let mut charters = files.iter().map(|file| charter_file::read(file)).collect::<Result<Vec<_>>>()?;
    if is_a_lobby {
        charters.push(Charter::open("lobby".parse()?));
    }
    let node = Node::open(folder, config, charters.clone(), Some(flags)).await?;
    let watched = if node.remembered().is_empty() {
        charter_file::remember(folder, files)?;
        files.iter().cloned().zip(charters.into_iter().map(Some)).collect()
    } else {
        tracing::info!("running {}, as this folder last did; --lobby forgets that", node.remembered().join(" and "));
        charter_file::remembered(folder).into_iter().map(|file| (file, None)).collect()
    };
    match log_format {
        LogFormat::Text => greet(folder, chosen_code.as_deref(), &node)?,
        LogFormat::Json => tracing::info!("the venue is open at {}", node.device_urls().join(" and ")),
    }
    once_open()?;
    tokio::select! {
        result = node.run(stop) => result?,
        never = charter_file::watch(folder, watched) => match never {},
    }
    tracing::info!("stopped");
    Ok(())
}

fn greet(folder: &Folder, chosen_code: Option<&str>, node: &Node) -> Result<()> {
    say(if node.is_linked { words!("cli-serve-open") } else { words!("cli-serve-open-on-lan") })?;
    for url in node.device_urls() {
        say_row(&words!("cli-serve-label-robots"), LABEL_WIDTH, url)?;
    }
    let on_lan = node.addresses()[0];
    say_row(&words!("cli-serve-label-factory"), LABEL_WIDTH, format_args!("http://{on_lan}{}", xiaozhi::BOOT_PATH))?;
    // One that the operator chose is known to them, and this output may be a log.
    if chosen_code != Some(node.join_code()) {
        say_row(&words!("cli-label-join-code"), LABEL_WIDTH, node.join_code())?;
    }
    say_row(&words!("cli-serve-label-pages"), LABEL_WIDTH, words!("cli-serve-pages"))?;
    say_row(&words!("cli-serve-label-folder"), LABEL_WIDTH, folder.0.display())
}

impl VenueArgs {
    fn lay_over(&self, config: &mut Config) -> Result<()> {
        let gateway = &mut config.gateway;
        gateway.listen = self.listen.unwrap_or(gateway.listen);
        gateway.venue = self.venue.clone().unwrap_or(gateway.venue.clone());
        gateway.join_code = self.join_code.clone().or(gateway.join_code.take()).map(|code| code.trim().to_owned());
        ensure!(gateway.join_code.as_deref() != Some(""), words!("cli-serve-empty-join-code"));
        let is_too_long = gateway.join_code.as_ref().is_some_and(|code| code.len() > limits::SECRET_BYTES);
        ensure!(!is_too_long, words!("cli-serve-long-join-code", most_bytes = limits::SECRET_BYTES));
        gateway.mdns &= !self.no_mdns;
        if self.lobby || !self.charter.is_empty() {
            gateway.charters.clone_from(&self.charter);
        }
        if self.lobby || !self.follow.is_empty() {
            gateway.follow.clone_from(&self.follow);
        }
        Ok(())
    }
}

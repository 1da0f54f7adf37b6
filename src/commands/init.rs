use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Result, ensure};
use stackchan_appservice::{Registration, check_server_name};
use url::Url;

use crate::{
    addresses,
    folder::{Folder, FolderArg, create_private_dir, write_private},
    ports::APPSERVICE_PORT,
    process::say,
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    dir: FolderArg,
    #[command(flatten)]
    setup: Setup,
}

#[derive(clap::Args)]
pub(crate) struct Setup {
    #[arg(long, value_name = "URL", value_parser = addresses::parse_url)]
    pub(crate) homeserver: Url,
    #[arg(long, value_name = "NAME", value_parser = |name: &str| check_server_name(name).map(|name| name.to_string()))]
    pub(crate) server_name: String,
    #[arg(long, value_name = "ADDR", value_parser = addresses::parse_address)]
    pub(crate) appservice_listen: Option<SocketAddr>,
    #[arg(long, value_name = "URL")]
    pub(crate) appservice_url: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let folder = args.dir.folder()?;
    write_files(&folder, &args.setup)?;
    let registration = std::path::absolute(folder.registration())?;
    say(words!(
        "cli-init-done",
        config = folder.config().display(),
        file = folder.registration().display(),
        registration = format!("{registration:?}"),
        folder = format!("{:?}", folder.0)
    ))
}

pub(crate) fn write_files(folder: &Folder, setup: &Setup) -> Result<()> {
    for file in [folder.config(), folder.registration()] {
        ensure!(!file.exists(), words!("cli-init-exists", path = file.display()));
    }
    ensure!(!folder.session().exists(), words!("cli-init-signed-in"));
    let listen = setup.appservice_listen.unwrap_or((Ipv4Addr::LOCALHOST, APPSERVICE_PORT).into());
    ensure!(listen.port() != 0, words!("cli-init-fixed-port"));
    let url = setup.appservice_url.clone().unwrap_or_else(|| addresses::on_this_machine(listen).to_string());
    // The appservice itself speaks plain HTTP.
    let url = addresses::parse_url(&if url.contains("://") { url } else { format!("http://{url}") })?;
    let link_listen = SocketAddr::from((Ipv4Addr::LOCALHOST, listen.port().checked_add(1).unwrap_or(APPSERVICE_PORT)));

    // A JSON string is a TOML string too.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let config = include_str!("config.template.toml")
        .replace("{server_name}", &quoted(&setup.server_name))
        .replace("{appservice_listen}", &quoted(&listen.to_string()))
        .replace("{link_listen}", &quoted(&link_listen.to_string()))
        .replace("{homeserver}", &quoted(setup.homeserver.as_str().trim_end_matches('/')));
    create_private_dir(&folder.0)?;
    write_private(
        &folder.registration(),
        &Registration::generate(&setup.server_name, url.as_str().trim_end_matches('/')),
    )?;
    write_private(&folder.config(), &config)
}

//! The demo's flags.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use stackchan_protocol::Language;

use crate::words;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Exit once this many lines have been heard at every venue
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    pub(super) turns: Option<u64>,
    /// Let real robots, and Matrix clients on phones, in from the LAN
    #[arg(long)]
    pub(super) lan: bool,
    /// The language that the robots talk in [default: the charter's, or else the system's]
    #[arg(long, value_parser = ["ja", "en"])]
    language: Option<String>,
    /// Play this charter, with a simulated robot in each seat
    #[arg(long, value_name = "FILE")]
    pub(super) charter: Option<PathBuf>,
    /// With --lan, do not announce the gateways
    #[arg(long)]
    pub(super) no_mdns: bool,
    /// Print the stage's link without opening it
    #[arg(long)]
    pub(super) no_open: bool,
}

impl Args {
    pub(super) fn language(&self, of_charter: Option<Language>) -> Language {
        self.language.as_deref().map(Language::of_tag).or(of_charter).unwrap_or_else(words::language)
    }

    pub(super) fn address(&self, port: u16) -> SocketAddr {
        (if self.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST }, port).into()
    }
}

//! The demo's flags.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use stackchan_protocol::Language;

use crate::words;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    pub(super) turns: Option<u64>,
    #[arg(long)]
    pub(super) lan: bool,
    #[arg(long, value_parser = ["ja", "en"])]
    language: Option<String>,
    #[arg(long, value_name = "FILE")]
    pub(super) charter: Option<PathBuf>,
    #[arg(long)]
    pub(super) no_mdns: bool,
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

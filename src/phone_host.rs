//! The page with which a phone hosts robots: writing it out, serving it, and taking in the record that it exports.

use std::{
    fs,
    io::{Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use axum::{Router, http::header, routing::get};
use stackchan_gateway::{api::PhoneRecord, import_into_record};

use crate::{folder::create_private_dir, operator_client::GatewayArg, process::say, text_file, words::words};

/// It is built by `scripts/build-phone-host`, since that takes a compiler for WebAssembly.
const PAGE: &str = include_str!("../companion/stackchan-host.html");
/// The first key of an exported record. It stands within so many bytes of the start, however the file is laid out.
const MARK: &str = "stackchanRecord";
const MARK_WITHIN: u64 = 128;
/// The page stops at 1.5 MB. This leaves room for an editor that has laid the file out.
const RECORD_BYTES: u64 = 8 * 1024 * 1024;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(default_value = "stackchan-host.html")]
    file: PathBuf,
}

pub(crate) fn write(Args { file }: &Args) -> Result<()> {
    let written = fs::File::create_new(file).and_then(|mut file| file.write_all(PAGE.as_bytes()));
    written.with_context(|| words!("cli-cannot-write", path = file.display()))?;
    say(words!("cli-phone-host-written", path = file.display()))
}

pub(crate) fn routes() -> Router {
    let page = |disposition| {
        let headers = [
            (header::CONTENT_TYPE, "text/html; charset=utf-8"),
            (header::CONTENT_DISPOSITION, disposition),
            // The rest of its policy is in the page, which must hold it with no server.
            (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        get(async move || (headers, PAGE))
    };
    Router::new().route("/host", page("inline")).route("/stackchan-host.html", page("attachment"))
}

pub(crate) fn is_a_record(file: &Path) -> bool {
    let mut start = Vec::new();
    let read = fs::File::open(file).and_then(|file| file.take(MARK_WITHIN).read_to_end(&mut start));
    read.is_ok() && encoding_rs::UTF_8.decode(&start).0.contains(MARK)
}

pub(crate) async fn import(file: &Path, gateway: &GatewayArg) -> Result<()> {
    let record: PhoneRecord = serde_json::from_str(&text_file::read_up_to(file, RECORD_BYTES)?)
        .with_context(|| words!("cli-import-record-damaged", path = file.display()))?;
    let id = record.conversation.clone();
    let added = match gateway.running().await? {
        Some(_) if gateway.has_an_idle_record()? => bail!(words!("cli-import-other-gateway")),
        Some(client) => client.import(record).await?,
        None => {
            let store = gateway.dir.nearest()?.gateway_store();
            create_private_dir(&store)?;
            import_into_record(&store, record).await?
        }
    };
    say(words!("cli-import-record", added, id))
}

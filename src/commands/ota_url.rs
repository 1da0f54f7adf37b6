use std::{
    io::{Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use stackchan_adapters::xiaozhi::{BOOT_PATH, ota_url_in, with_ota_url};
use url::Host;

use crate::{
    addresses::parse_lan_url,
    ports::GATEWAY_PORT,
    process::{printable, say, say_row},
    words::words,
};

/// More than any NVS partition, and less than a whole flash.
const MOST_BYTES: u64 = 1024 * 1024;
const LABEL_WIDTH: usize = 14;

#[derive(clap::Args)]
pub(crate) struct Args {
    image: PathBuf,
    #[arg(long, value_name = "ADDRESS", group = "change", requires = "out")]
    set: Option<String>,
    #[arg(long, group = "change", requires = "out")]
    clear: bool,
    #[arg(long, value_name = "FILE", requires = "change")]
    out: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let url = args.set.as_deref().map(boot_url).transpose()?;
    let mut image = Vec::new();
    let name = args.image.display();
    let read = std::fs::File::open(&args.image).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut image));
    read.with_context(|| words!("cli-cannot-read", path = name))?;
    let describe = |url: Option<&str>| url.map_or_else(|| words!("cli-ota-makers-server"), printable);
    let before = ota_url_in(&image).map_err(|why| anyhow!("{name}: {why}"))?;
    say(words!("cli-ota-before", name, server = describe(before.as_deref())))?;
    let Some(out) = args.out else { return Ok(()) };
    let (changed, others) = with_ota_url(&image, url.as_deref()).map_err(|why| anyhow!("{name}: {why}"))?;
    write_new(&out, &changed)?;
    let write = |file: &Path| format!("esptool --chip esp32s3 write-flash 0x9000 {}", quoted(file));
    say(words!("cli-ota-after", name = out.display(), server = describe(url.as_deref())))?;
    say(words!("cli-ota-others-kept", others))?;
    say_row(&words!("cli-ota-label-write"), LABEL_WIDTH, write(&out))?;
    say_row(&words!("cli-ota-label-undo"), LABEL_WIDTH, write(&args.image))
}

/// A whole URL is taken as it is, so that a robot can also be sent to its owner's own server.
fn boot_url(address: &str) -> Result<String> {
    let mut url = parse_lan_url(address).ok().with_context(|| words!("cli-ota-bad-address"))?;
    let is_reachable = match url.host() {
        Some(Host::Ipv4(address)) => !address.is_loopback() && !address.is_unspecified(),
        Some(Host::Domain(name)) => name != "localhost",
        _ => false,
    };
    ensure!(is_reachable, words!("cli-ota-unreachable"));
    if url.path() == "/" {
        url.set_path(BOOT_PATH);
        if url.port().is_none() && url.scheme() == "http" && !address.trim_end_matches('/').ends_with(":80") {
            let _ = url.set_port(Some(GATEWAY_PORT));
        }
    }
    Ok(url.into())
}

/// Only its owner can read it.
fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    ensure!(!path.exists(), words!("cli-ota-exists", path = path.display()));
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
        file.write_all(bytes)?;
        file.persist_noclobber(path).map(drop).map_err(|failed| failed.error)
    };
    write().with_context(|| words!("cli-cannot-write", path = path.display()))
}

fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}

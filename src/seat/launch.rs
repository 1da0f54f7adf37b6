//! Finds a seat's gateway, and in a project with a charter and no gateway starts one.

use std::{
    fs::{self, File},
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use stackchan_gateway::api::VenueStatus;

use crate::{
    charter_file,
    config::Config,
    folder::{Folder, create_private_dir},
    operator_client::{GatewayArg, OperatorClient},
    words::words,
};

const IDLE_EXIT: &str = "10min";
const START_TIMEOUT: Duration = Duration::from_secs(30);
const LOOK_EVERY: Duration = Duration::from_millis(10);

pub(super) async fn find_or_start(arg: &GatewayArg) -> Result<OperatorClient> {
    if arg.gateway.is_some() {
        return arg.connect();
    }
    let Some((folder, file)) = arg.dir.beside_charter().zip(arg.dir.charter()) else {
        return arg.connect().map_err(|why| anyhow::anyhow!(words!("cli-seat-no-gateway", why)));
    };
    if let Some((client, _)) = running_in(&folder).await {
        return Ok(client);
    }
    let band = charter_file::read(&file)?.band;
    // The user's own venue may be running this charter, with their robots in it.
    if let Some((client, status)) = running_in(&arg.dir.folder()?).await
        && status.conversations.iter().any(|running| running.talk.id == band)
    {
        return Ok(client);
    }
    create_private_dir(&folder.0)?;
    if arg.dir.given().is_none() {
        fs::write(folder.0.join(".gitignore"), "*\n")?;
    }
    let lock = File::create(folder.0.join("start.lock"))?;
    let _alone = tokio::task::spawn_blocking(move || lock.lock().map(|()| lock)).await??;
    match running_in(&folder).await {
        Some((client, _)) => Ok(client),
        None => start(&folder, &file).await,
    }
}

async fn running_in(folder: &Folder) -> Option<(OperatorClient, VenueStatus)> {
    let client = OperatorClient::in_folder(folder).ok()?;
    client.status().await.ok().map(|status| (client, status))
}

/// With no config.toml it is for this machine alone. With one, it is as that says.
async fn start(folder: &Folder, charter: &Path) -> Result<OperatorClient> {
    let settings = Config::load(folder)?.gateway;
    let log_file = folder.0.join("gateway.log");
    let log = File::create(&log_file)?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("serve").arg("--dir").arg(std::path::absolute(&folder.0)?);
    if settings.charters.is_empty() && settings.follow.is_empty() {
        command.arg("--charter").arg(std::path::absolute(charter)?);
    }
    if !folder.config().exists() {
        command.args(["--listen", "127.0.0.1:0", "--no-mdns"]);
    }
    if settings.idle_exit.is_none() {
        command.env("STACKCHAN_GATEWAY_IDLE_EXIT", IDLE_EXIT);
    }
    // In JSON the log has no join code.
    command.env("STACKCHAN_LOG_FORMAT", "json").stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    // So that it outlives the shell command, and the Ctrl-C, of the agent that happened to start it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0000_0008 | 0x0000_0200);
    let mut child = tokio::process::Command::from(command).spawn().with_context(|| words!("cli-seat-cannot-start"))?;
    let started = Instant::now();
    loop {
        if let Some((client, _)) = running_in(folder).await {
            return Ok(client);
        }
        if child.try_wait()?.is_some() || started.elapsed() > START_TIMEOUT {
            let log = fs::read_to_string(&log_file).unwrap_or_default();
            let last = log.lines().last().unwrap_or_default();
            let entry: serde_json::Value = serde_json::from_str(last).unwrap_or_default();
            bail!(words!("cli-seat-did-not-start", why = entry["message"].as_str().unwrap_or(last)));
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

//! Checks each hop from a robot to a room, whether or not the venue runs, and names the fix of what is wrong.

use std::net::TcpListener;

use anyhow::{Result, ensure};

use stackchan_appservice::{Account, Appservice, Finding};
use stackchan_gateway::api::{DeviceState, Offer, VenueStatus};

use super::checkup;
use crate::{
    charter_file,
    config::Config,
    folder::{Folder, FolderArg},
    matrix_side::{Mode, appservice_config},
    operator_client::OperatorClient,
    process::{printable, say},
    robots::Services,
    stored_data::StoredData,
    words::{describe_error, words},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    dir: FolderArg,
}

#[derive(Default)]
struct Report {
    problems: usize,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let folder = args.dir.nearest()?;
    let mut report = Report::default();
    if let Some(config) =
        report.step(&words!("cli-doctor-configuration"), Config::load(&folder), |_| folder.0.display().to_string())?
    {
        examine(&mut report, &folder, &config).await?;
    }
    ensure!(report.problems == 0, words!("cli-doctor-failed", count = report.problems));
    say(words!("cli-doctor-in-order"))
}

async fn examine(report: &mut Report, folder: &Folder, config: &Config) -> Result<()> {
    if folder.0.exists() {
        let unwritable = |why: std::io::Error| words!("cli-doctor-unwritable", why);
        let written = tempfile::tempfile_in(&folder.0).and_then(|mut file| std::io::Write::write_all(&mut file, b"x"));
        report
            .add(&words!("cli-doctor-folder"), written.map(|()| words!("cli-doctor-writable")).map_err(unwritable))?;
    }
    examine_data(report, folder)?;
    let mut charters = Vec::new();
    for file in &config.gateway.charters {
        charters.extend(
            report.step(&words!("cli-doctor-charter"), charter_file::read(file), |charter| charter.band.to_string())?,
        );
    }
    if config.gateway.charters.is_empty() {
        charters.extend(charter_file::remembered(folder).iter().filter_map(|file| charter_file::read(file).ok()));
    }
    let status = async { OperatorClient::in_folder(folder)?.status().await }.await.ok();
    let on_offer = |services: &Services| {
        let Offer { ghosts, voices, .. } = services.offer();
        let voices = if voices.is_empty() { words!("cli-doctor-no-voices") } else { voices.join(", ") };
        words!("cli-doctor-offer", ghosts = ghosts.join(", "), voices)
    };
    if let Some(services) = report.step(&words!("cli-doctor-services"), Services::of(config), on_offer)? {
        checkup::examine(config, &services, &charters, status.as_ref(), &mut |hop, outcome| report.add(&hop, outcome))
            .await?;
    }

    match &status {
        Some(status) => report.add(&words!("cli-doctor-robots-to-gateway"), Ok(describe_devices(status)))?,
        None => report.add(&words!("cli-doctor-robots-to-gateway"), check_port(config))?,
    }
    if let Some(mode) = report.step("Matrix", Mode::of(folder, config), |mode| describe(mode, status.as_ref()))? {
        examine_matrix(report, folder, config, mode, status.is_some()).await?;
    }
    status.map_or(Ok(()), |status| examine_running(report, &status))
}

fn examine_data(report: &mut Report, folder: &Folder) -> Result<()> {
    let mut data = StoredData::of(folder)?;
    let is_in_use = data.is_in_use();
    for (path, store) in std::mem::take(&mut data.stores) {
        let whole = if is_in_use {
            words!("cli-doctor-whole-in-use", path = path.display())
        } else {
            words!("cli-doctor-whole", path = path.display())
        };
        report.step(&words!("cli-doctor-data"), store, |_| whole)?;
    }
    match data.check_keys(folder) {
        Ok(0) => Ok(()),
        checked => {
            report.step(&words!("cli-doctor-keys"), checked, |count| words!("cli-doctor-keys-sound", count)).map(drop)
        }
    }
}

async fn examine_matrix(
    report: &mut Report,
    folder: &Folder,
    config: &Config,
    mode: Mode,
    is_running: bool,
) -> Result<()> {
    let findings = match mode {
        Mode::Link(dial) if !is_running => {
            let dialled = dial().await.map(|_| words!("cli-doctor-token-taken"));
            return report.add(&words!("cli-doctor-gateway-to-appservice"), dialled.map_err(|why| why.to_string()));
        }
        Mode::LanOnly | Mode::Link(_) => return Ok(()),
        Mode::Account(session) => Account::examine(&session).await,
        Mode::Appservice => {
            let file = |_: &_| folder.registration().display().to_string();
            let Some(config) =
                report.step(&words!("cli-doctor-registration"), appservice_config(folder, config, None), file)?
            else {
                return Ok(());
            };
            Appservice::examine(&config).await
        }
    };
    match findings {
        Ok(findings) => findings.into_iter().try_for_each(|Finding { hop, outcome }| report.add(&hop, outcome)),
        Err(why) => report.add("Matrix", Err(why.to_string())),
    }
}

fn examine_running(report: &mut Report, status: &VenueStatus) -> Result<()> {
    for device in &status.devices {
        if let Some(why) = &device.problem {
            report.add(&words!("cli-doctor-robot", name = device.name), Err(why.clone()))?;
        }
    }
    let Some(link) = &status.link else { return Ok(()) };
    let down = || link.problem.clone().unwrap_or_else(|| words!("cli-doctor-connecting"));
    report.add(
        &words!("cli-doctor-link"),
        if link.up { Ok(words!("cli-doctor-link-up", count = link.queued)) } else { Err(down()) },
    )?;
    if let Some(problem) = &link.homeserver_problem {
        report.add(&words!("cli-doctor-running-bridge"), Err(problem.clone()))?;
    }
    for (id, room) in &link.dormant_rooms {
        report.add(&words!("cli-doctor-room-of", id), Err(super::status::describe_dormant(id, room)))?;
    }
    for (room, why) in &link.awaited_rooms {
        report.add(
            &words!("cli-doctor-room", room),
            Err(why.clone().unwrap_or_else(|| words!("cli-doctor-not-in-room"))),
        )?;
    }
    for (id, room) in status.conversations.iter().filter_map(|talk| Some((&talk.talk.id, talk.room.as_ref()?))) {
        let name = room.alias.clone().or(room.id.clone()).ok_or_else(|| words!("cli-doctor-no-room"));
        report.add(&words!("cli-doctor-room-of", id), room.problem.clone().map_or(name, Err))?;
    }
    Ok(())
}

fn check_port(config: &Config) -> Result<String, String> {
    let address = config.gateway.listen;
    match TcpListener::bind(address) {
        Ok(_) => Ok(words!("cli-doctor-port-free", address)),
        Err(why) => Err(words!("cli-doctor-port-taken", address, why)),
    }
}

fn describe_devices(status: &VenueStatus) -> String {
    let count = |state| status.devices.iter().filter(|device| device.state == state).count();
    let connected = count(DeviceState::Connected);
    let pending = count(DeviceState::Pending);
    match (connected, pending) {
        (0, 0) => words!("cli-doctor-none-connected"),
        (_, 0) => words!("cli-doctor-connected", connected),
        _ => words!("cli-doctor-connected-and-pending", connected, pending),
    }
}

fn describe(mode: &Mode, status: Option<&VenueStatus>) -> String {
    match mode {
        Mode::LanOnly if status.is_some_and(|status| status.link.is_some()) => words!("cli-doctor-through-flag"),
        Mode::LanOnly => words!("cli-doctor-no-matrix"),
        Mode::Appservice => words!("cli-doctor-through-appservice"),
        Mode::Account(session) => words!("cli-doctor-through-account", user = session.user()),
        Mode::Link(_) => words!("cli-doctor-through-setting"),
    }
}

impl Report {
    fn add(&mut self, hop: &str, outcome: Result<String, String>) -> Result<()> {
        self.problems += usize::from(outcome.is_err());
        let (mark, words) = outcome.map_or_else(|why| ("FAIL", why), |seen| ("ok", seen));
        say(printable(&format!("{mark:<4}  {hop}: {words}")))
    }

    /// For a result that later checks need.
    fn step<T>(&mut self, hop: &str, result: Result<T>, describe: impl FnOnce(&T) -> String) -> Result<Option<T>> {
        self.add(hop, result.as_ref().map(describe).map_err(describe_error))?;
        Ok(result.ok())
    }
}

//! Checks each hop from a robot to a room, whether or not the venue runs, and names the fix of what is wrong.

use std::{net::TcpListener, time::Instant};

use anyhow::{Result, ensure};
use stackchan_adapters::Mind;
use stackchan_appservice::{Account, Appservice, Finding};
use stackchan_gateway::api::{DeviceState, Offer, VenueStatus};

use crate::{
    charter_file,
    config::Config,
    folder::{Folder, FolderArg},
    matrix_side::{Mode, appservice_config},
    operator_client::OperatorClient,
    process::{printable, say},
    robots::Services,
    stored_data::StoredData,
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
    if let Some(config) = report.step("configuration", Config::load(&folder), |_| folder.0.display().to_string())? {
        examine(&mut report, &folder, &config).await?;
    }
    ensure!(report.problems == 0, "{} of these checks failed", report.problems);
    say("Everything that was checked is in order.")
}

async fn examine(report: &mut Report, folder: &Folder, config: &Config) -> Result<()> {
    if folder.0.exists() {
        let unwritable = |why| format!("nothing can be written there ({why}); run as the user who owns it");
        let written = tempfile::tempfile_in(&folder.0).and_then(|mut file| std::io::Write::write_all(&mut file, b"x"));
        report.add("folder", written.map(|()| "it can be written to".to_owned()).map_err(unwritable))?;
    }
    examine_data(report, folder)?;
    for file in &config.gateway.charters {
        report.step("charter", charter_file::read(file), |charter| charter.band.to_string())?;
    }
    let on_offer = |services: &Services| {
        let Offer { ghosts, voices, .. } = services.offer();
        let voices =
            if voices.is_empty() { "none, which only factory robots need".to_owned() } else { voices.join(", ") };
        format!("ghosts: {}; voices: {voices}", ghosts.join(", "))
    };
    if let Some(services) = report.step("services", Services::of(config), on_offer)? {
        examine_services(report, &services).await?;
    }
    let status = async { OperatorClient::in_folder(folder)?.status().await }.await.ok();
    match &status {
        Some(status) => report.add("robots → gateway", Ok(describe_devices(status)))?,
        None => report.add("robots → gateway", check_port(config))?,
    }
    if let Some(mode) = report.step("Matrix", Mode::of(folder, config), |mode| describe(mode, status.as_ref()))? {
        examine_matrix(report, folder, config, mode, status.is_some()).await?;
    }
    status.map_or(Ok(()), |status| examine_running(report, &status))
}

fn examine_data(report: &mut Report, folder: &Folder) -> Result<()> {
    let mut data = StoredData::of(folder)?;
    let how = if data.is_in_use() { ", as the running venue reads it" } else { "" };
    for (path, store) in std::mem::take(&mut data.stores) {
        report.step("data", store, |_| format!("{} is whole{how}", path.display()))?;
    }
    match data.check_keys(folder) {
        Ok(0) => Ok(()),
        checked => report.step("keys", checked, |count| format!("the files of {count} devices are sound")).map(drop),
    }
}

async fn examine_services(report: &mut Report, services: &Services) -> Result<()> {
    for ghost in &services.remote_agents {
        let outcome = ghost.discover().await.map(|_| "its card is in order".to_owned());
        report.add(&format!("gateway → {}", ghost.address()), outcome)?;
    }
    for (name, mind) in &services.minds {
        if let Mind::Chat(service) = mind {
            report.add(&format!("ghost {name}"), timed(service.try_out()).await)?;
        }
    }
    for voice in services.voices.iter() {
        report.add(&format!("voice {}", voice.name()), timed(voice.try_out()).await)?;
    }
    match &services.transcriber {
        Some(transcriber) => report.add("transcription", timed(transcriber.try_out()).await),
        None => Ok(()),
    }
}

async fn timed(trial: impl Future<Output = Result<(), String>>) -> Result<String, String> {
    let began = Instant::now();
    trial.await.map(|()| format!("it answered in {:.1} s", began.elapsed().as_secs_f32()))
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
            let dialled = dial().await.map(|_| "it takes this venue's token".to_owned());
            return report.add("gateway → appservice", dialled.map_err(|why| why.to_string()));
        }
        Mode::LanOnly | Mode::Link(_) => return Ok(()),
        Mode::Account(session) => Account::examine(&session).await,
        Mode::Appservice => {
            let file = |_: &_| folder.registration().display().to_string();
            let Some(config) = report.step("registration", appservice_config(folder, config, None), file)? else {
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
            report.add(&format!("robot {}", device.name), Err(why.clone()))?;
        }
    }
    let Some(link) = &status.link else { return Ok(()) };
    let down = || link.problem.clone().unwrap_or_else(|| "it is still connecting; try again".to_owned());
    report.add("link", if link.up { Ok(format!("up, with {} messages waiting", link.queued)) } else { Err(down()) })?;
    if let Some(problem) = &link.homeserver_problem {
        report.add("the running bridge", Err(problem.clone()))?;
    }
    for (id, room) in &link.dormant_rooms {
        report.add(&format!("room of {id}"), Err(super::status::describe_dormant(id, room)))?;
    }
    for (room, why) in &link.awaited_rooms {
        report
            .add(&format!("room {room}"), Err(why.clone().unwrap_or_else(|| "not in it yet; try again".to_owned())))?;
    }
    for (id, room) in status.conversations.iter().filter_map(|talk| Some((&talk.talk.id, talk.room.as_ref()?))) {
        let name = room.alias.clone().or(room.id.clone()).ok_or_else(|| "it has no room yet; see above".to_owned());
        report.add(&format!("room of {id}"), room.problem.clone().map_or(name, Err))?;
    }
    Ok(())
}

fn check_port(config: &Config) -> Result<String, String> {
    let address = config.gateway.listen;
    match TcpListener::bind(address) {
        Ok(_) => Ok(format!("no gateway runs in this folder; `serve` can listen on {address}")),
        Err(why) => {
            Err(format!("no gateway runs in this folder, and {address} is no use ({why}); change gateway.listen"))
        }
    }
}

fn describe_devices(status: &VenueStatus) -> String {
    let count = |state| status.devices.iter().filter(|device| device.state == state).count();
    let connected = count(DeviceState::Connected);
    let pending = count(DeviceState::Pending);
    let hint = match (connected, pending) {
        (0, 0) => "; if one should be, check its address, the firewall, and the router's client isolation".to_owned(),
        (_, 0) => String::new(),
        _ => format!(", and {pending} waiting for `robots approve`"),
    };
    format!("the gateway runs, with {connected} connected{hint}")
}

fn describe(mode: &Mode, status: Option<&VenueStatus>) -> String {
    match mode {
        Mode::LanOnly if status.is_some_and(|status| status.link.is_some()) => "through --link".to_owned(),
        Mode::LanOnly => "not set up; `login` or `init` adds it".to_owned(),
        Mode::Appservice => "through this folder's appservice".to_owned(),
        Mode::Account(session) => format!("through the account {}", session.user()),
        Mode::Link(_) => "through gateway.link".to_owned(),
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
        self.add(hop, result.as_ref().map(describe).map_err(|why| format!("{why:#}")))?;
        Ok(result.ok())
    }
}

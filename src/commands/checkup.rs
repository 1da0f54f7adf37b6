//! The part of `doctor` that tries each service as a turn would use it.

use std::time::{Duration, Instant};

use anyhow::Result;
use stackchan_adapters::{Model, Voice};
use stackchan_gateway::api::{GhostUse, VenueStatus};
use stackchan_protocol::{Charter, Language, Limits};

use crate::{
    config::Config,
    robot_settings::{Notes, names_robot},
    robots::{Services, today},
    words::words,
};

type Finding = Result<String, String>;

pub(super) async fn examine(
    config: &Config,
    services: &Services,
    charters: &[Charter],
    status: Option<&VenueStatus>,
    report: &mut dyn FnMut(String, Finding) -> Result<()>,
) -> Result<()> {
    for ghost in &services.remote_agents {
        let outcome = ghost.discover().await.map(|_| words!("cli-doctor-card-in-order"));
        report(words!("cli-doctor-gateway-to-agent", address = ghost.address()), outcome)?;
    }
    let limit_ms = charters
        .iter()
        .map(|charter| charter.limits.turn_timeout_ms)
        .min()
        .unwrap_or(Limits::default().turn_timeout_ms);
    let language = charters.iter().find_map(|charter| charter.language).unwrap_or(services.language);
    for ghost in services.minds.iter() {
        let is_spent = |used: &GhostUse| used.ghost == ghost.name && used.day == today() && used.is_spent();
        let outcome = if status.is_some_and(|status| status.ghosts.iter().any(is_spent)) {
            Err(words!("cli-doctor-spent"))
        } else {
            time_a_turn(&ghost.model, language, Duration::from_millis(limit_ms)).await
        };
        report(words!("cli-doctor-ghost", name = ghost.name), outcome)?;
    }
    if let Some(status) = status {
        for notes in &config.notes {
            report(words!("cli-doctor-notes", file = notes.file.display()), find_owner(notes, status))?;
        }
    }
    for server in services.toolbox.servers() {
        report(words!("cli-doctor-mcp", name = server.name()), timed(server.examine()).await)?;
    }
    for voice in services.voices.iter() {
        let outcome = timed(try_voice(voice, &speakers_named(voice.name(), config, status))).await;
        report(words!("cli-doctor-voice", name = voice.name()), outcome)?;
    }
    if let Some(why) = services.voices.why_no_japanese(has_japanese(services, charters, status)) {
        report(words!("cli-doctor-japanese"), Err(why))?;
    }
    match &services.transcriber {
        Some(transcriber) => report(words!("cli-doctor-transcription"), timed(transcriber.try_out()).await),
        None => Ok(()),
    }
}

async fn time_a_turn(model: &Model, language: Language, limit: Duration) -> Finding {
    let (first, whole) = model.try_a_turn(language).await?;
    let is_in_time = whole < limit;
    let [first, whole, limit] = [first, whole, limit].map(seconds);
    if is_in_time {
        Ok(words!("cli-doctor-turn", first, whole, limit))
    } else {
        Err(words!("cli-doctor-turn-late", whole, limit))
    }
}

fn find_owner(notes: &Notes, status: &VenueStatus) -> Finding {
    let (owner, is_here) = match (&notes.robot, &notes.conversation) {
        (Some(robot), _) => {
            (robot.as_str(), status.devices.iter().any(|it| names_robot(robot, &it.agent, Some(&it.name))))
        }
        (None, Some(id)) => (id.as_str(), status.conversations.iter().any(|it| it.talk.id == *id)),
        (None, None) => ("", false),
    };
    if is_here { Ok(words!("cli-doctor-notes-for", owner)) } else { Err(words!("cli-doctor-notes-for-nobody", owner)) }
}

async fn try_voice(voice: &Voice, speakers: &[String]) -> Result<(), String> {
    for speaker in speakers {
        voice.try_speaker(speaker).await?;
    }
    voice.try_out().await
}

/// In the configuration, and in the settings of a running venue's robots.
fn speakers_named(voice: &str, config: &Config, status: Option<&VenueStatus>) -> Vec<String> {
    let configured = config.voice.iter().filter(|entry| entry.name == voice).flat_map(|entry| &entry.speakers);
    let robots = status.iter().flat_map(|status| &status.devices);
    let chosen = robots.filter_map(|robot| robot.settings.voice.as_deref()?.strip_prefix(voice)?.strip_prefix(':'));
    configured.map(String::as_str).chain(chosen).map(str::to_owned).collect()
}

fn has_japanese(services: &Services, charters: &[Charter], status: Option<&VenueStatus>) -> bool {
    let of_charters = charters
        .iter()
        .map(|it| it.language.unwrap_or_else(|| Language::of(it.purpose.as_deref().unwrap_or_default())));
    let of_robots = status.iter().flat_map(|status| &status.devices).map(|robot| Language::of(&robot.name));
    of_charters.chain(of_robots).chain([services.language]).any(|language| language == Language::Ja)
}

async fn timed(trial: impl Future<Output = Result<(), String>>) -> Finding {
    let began = Instant::now();
    trial.await.map(|()| words!("cli-doctor-answered", seconds = seconds(began.elapsed())))
}

fn seconds(time: Duration) -> String {
    format!("{:.1}", time.as_secs_f32())
}

//! The settings in force, as the console shows them. No secret is among them.

use anyhow::Result;
use serde_json::{Value, json};
use stackchan_adapters::xiaozhi;
use stackchan_gateway::{DEVICE_PATH, reachable_addresses};
use stackchan_protocol::Language;

use super::SetUp;
use crate::{addresses::parse_lan_url, config::Config, live::InForce, matrix_side::session_in};

pub(super) fn of(SetUp { settings, bound, is_bare, signing_in }: &SetUp) -> Result<Value> {
    let InForce { config, venue, problem, awaits_restart, .. } = settings.in_force();
    let folder = settings.folder();
    let services = settings.services();
    let minds = config.ghost.iter().map(|it| server(&config, &it.name, &it.url, it.model.as_deref()));
    let voices = services.voices.iter().map(|voice| {
        json!({"name": voice.name(), "isInstalled": config.voice.iter().all(|entry| entry.name != voice.name())})
    });
    let on_lan = reachable_addresses(*bound).first().copied().unwrap_or(*bound);
    let session = match signing_in.try_read() {
        Ok(_none_is_under_way) => session_in(folder)?,
        Err(_) => None,
    };
    Ok(json!({
        "isFirstRun": *is_bare && !folder.config().exists(),
        "file": folder.config().display().to_string(),
        "problem": problem,
        "awaitsRestart": awaits_restart,
        "venue": venue,
        "canBeRenamed": settings.can_be_renamed(),
        "minds": Vec::from_iter(minds),
        "voices": Vec::from_iter(voices),
        "whyNoJapanese": services.voices.why_no_japanese(services.language == Language::Ja),
        "listening": config.transcription.as_ref().map(|it| server(&config, "", &it.url, it.model.as_deref())),
        "https": config.https.is_on(),
        "shakeAdmits": config.gateway.shake_admits,
        "permissions": config.permissions,
        "retention": config.given_at("gateway.retention"),
        "account": session.map(|session| session.user().to_owned()),
        "canHaveAnAccount": settings.can_have_an_account(),
        "robotUrl": format!("ws://{on_lan}{DEVICE_PATH}"),
        "factoryUrl": format!("http://{on_lan}{}", xiaozhi::BOOT_PATH),
        "mcpUrl": format!("ws://{on_lan}{}", xiaozhi::SOCKET_PATH),
    }))
}

fn server(config: &Config, name: &str, url: &str, model: Option<&str>) -> Value {
    let url = parse_lan_url(url).ok();
    let has_key = url.as_ref().is_some_and(|url| config.keys.for_server(url).is_some());
    // Its query may hold a key.
    let address = url.as_ref().map(|url| format!("{}{}", url.origin().ascii_serialization(), url.path()));
    json!({"name": name, "url": address, "model": model, "hasKey": has_key})
}

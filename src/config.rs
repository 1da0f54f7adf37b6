//! `config.toml`, overridden by the environment. Flags are laid over the result by each command.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Deserializer, de::Error};
use stackchan_appservice::Caps;
use stackchan_link::Permissions;
use stackchan_protocol::VenueName;

use crate::{
    addresses::parse_address,
    folder::Folder,
    ports::{APPSERVICE_PORT, GATEWAY_PORT},
    robot_settings,
    service_keys::ServiceKeys,
    text_file,
    words::words,
};

const SECTIONS: [&str; 12] = [
    "gateway",
    "matrix",
    "appservice",
    "account",
    "link",
    "log",
    "robots",
    "rooms",
    "transcription",
    "mqtt",
    "https",
    "find",
];
/// In the environment, their items are separated by commas.
const LISTS: [&str; 2] = ["gateway.charters", "gateway.follow"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub(crate) gateway: Gateway,
    /// Its presence turns the appservice on.
    pub(crate) matrix: Option<Matrix>,
    pub(crate) appservice: Appservice,
    pub(crate) account: Account,
    pub(crate) permissions: Permissions,
    pub(crate) rooms: Rooms,
    pub(crate) robots: robot_settings::Robots,
    pub(crate) ghost: Vec<robot_settings::Ghost>,
    pub(crate) notes: Vec<robot_settings::Notes>,
    pub(crate) mcp: Vec<robot_settings::Mcp>,
    pub(crate) reading: Vec<robot_settings::Reading>,
    pub(crate) voice: Vec<robot_settings::Voice>,
    pub(crate) transcription: Option<robot_settings::Transcription>,
    pub(crate) mqtt: Option<robot_settings::Mqtt>,
    pub(crate) a2a: Vec<robot_settings::A2a>,
    pub(crate) link: Link,
    pub(crate) log: Log,
    pub(crate) https: Https,
    pub(crate) find: Find,
    #[serde(skip)]
    pub(crate) keys: ServiceKeys,
    /// All but the keys as they were given, to tell what has changed.
    #[serde(skip)]
    pub(crate) given: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Https {
    /// Left out, it is on if there is a certificate.
    pub(crate) on: Option<bool>,
    pub(crate) certificate: Option<PathBuf>,
    pub(crate) key: Option<PathBuf>,
    pub(crate) name: Option<String>,
}

/// The ports of this machine at which the console looks for each program. With 0 it does not look.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Find {
    pub(crate) ollama: u16,
    pub(crate) llama_cpp: u16,
    pub(crate) lm_studio: u16,
    pub(crate) voicevox: u16,
    pub(crate) aivisspeech: u16,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Gateway {
    #[serde(deserialize_with = "address")]
    pub(crate) listen: SocketAddr,
    pub(crate) venue: VenueName,
    pub(crate) join_code: Option<String>,
    pub(crate) charters: Vec<PathBuf>,
    pub(crate) follow: Vec<String>,
    pub(crate) mdns: bool,
    pub(crate) link: Option<String>,
    pub(crate) link_ca_file: Option<PathBuf>,
    #[serde(deserialize_with = "span")]
    pub(crate) retention: Option<Duration>,
    #[serde(deserialize_with = "span")]
    pub(crate) idle_exit: Option<Duration>,
    pub(crate) one_voice: Option<bool>,
    pub(crate) shake_admits: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Matrix {
    pub(crate) homeserver: String,
    pub(crate) server_name: String,
    pub(crate) room_version: Option<String>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Appservice {
    #[serde(deserialize_with = "address")]
    pub(crate) listen: SocketAddr,
    pub(crate) max_puppets: usize,
    pub(crate) max_rooms: usize,
    pub(crate) lane: bool,
}

/// The homeserver's limit on an ordinary account's events, in the terms of Synapse's `rc_message`.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Account {
    #[serde(rename = "messages_per_second", deserialize_with = "interval")]
    /// Left out, it is assumed, and then tried.
    pub(crate) interval: Option<Duration>,
    pub(crate) burst: u16,
    pub(crate) lane: bool,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rooms {
    pub(crate) direct_chats_aloud: bool,
    pub(crate) voice_replies: bool,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Link {
    #[serde(deserialize_with = "address")]
    pub(crate) listen: SocketAddr,
    pub(crate) url: Option<String>,
    pub(crate) tls_certificate: Option<PathBuf>,
    pub(crate) tls_key: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Log {
    pub(crate) level: String,
    pub(crate) format: LogFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogFormat {
    Text,
    Json,
}

impl Config {
    pub(crate) fn load(folder: &Folder) -> Result<Self> {
        Self::load_with(folder, environment())
    }

    pub(crate) fn load_with(folder: &Folder, variables: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        Self::of_text(folder, &text_in(folder)?, variables)
    }

    /// `STACKCHAN_GATEWAY_JOIN_CODE` overrides `join_code` under `[gateway]`. Paths are relative to the folder.
    pub(crate) fn of_text(
        folder: &Folder,
        text: &str,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Self> {
        let path = folder.config();
        let text = text_file::tidy(text);
        let mut builder = config::Config::builder().add_source(config::File::from_str(&text, config::FileFormat::Toml));
        if let Some(name) =
            std::fs::read(folder.last_name()).ok().and_then(|json| serde_json::from_slice::<String>(&json).ok())
        {
            builder = builder.set_default("gateway.venue", name)?;
        }
        for (key, value) in variables.into_iter().filter_map(|(name, value)| Some((key_of(&name)?, value))) {
            builder = if LISTS.contains(&key.as_str()) {
                builder.set_override(key, value.split(',').map(str::trim).collect::<Vec<_>>())?
            } else {
                builder.set_override(key, value)?
            };
        }
        let read =
            |layers: config::Config| Ok(Self { given: layers.clone().try_deserialize()?, ..layers.try_deserialize()? });
        let mut config = builder.build().and_then(read).map_err(|why| {
            // A syntax error quotes its line, which may hold a token.
            let why = why.to_string();
            let is_quote =
                |line: &str| line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|');
            let lines: Vec<_> = why.lines().filter(|line| !is_quote(line)).collect();
            let problem = words!("cli-config-mistake", path = path.display(), why = lines.join(": "));
            match text_file::look_alike(&text) {
                Some((line, what)) => anyhow!(words!("cli-config-see-line", problem, line, what)),
                None => anyhow!(problem),
            }
        })?;
        let gateway = &mut config.gateway;
        let link = &mut config.link;
        let files = gateway.charters.iter_mut().chain(&mut gateway.link_ca_file);
        let files = files.chain(config.ghost.iter_mut().flat_map(|ghost| &mut ghost.template));
        let files = files.chain(&mut config.https.certificate).chain(&mut config.https.key);
        let files = files.chain(config.notes.iter_mut().map(|notes| &mut notes.file));
        files.chain(&mut link.tls_certificate).chain(&mut link.tls_key).for_each(|file| *file = folder.0.join(&*file));
        config.keys = ServiceKeys::read(folder)?;
        Ok(config)
    }

    /// `key` is one such as `gateway.listen`, or a whole section.
    pub(crate) fn given_at(&self, key: &str) -> &serde_json::Value {
        key.split('.').fold(&self.given, |value, step| &value[step])
    }
}

/// Empty if there is no file.
pub(crate) fn text_in(folder: &Folder) -> Result<String> {
    let path = folder.config();
    if path.exists() { text_file::read(&path) } else { Ok(String::new()) }
}

pub(crate) fn environment() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
}

/// The variable that overrides this key, if it is set.
pub(crate) fn variable_over(key: &str) -> Option<String> {
    environment().map(|(name, _)| name).find(|name| key_of(name).as_deref() == Some(key))
}

fn key_of(variable: &str) -> Option<String> {
    let name = variable.strip_prefix("STACKCHAN_")?.to_lowercase();
    let (section, key) = name.split_once('_')?;
    SECTIONS.contains(&section).then(|| format!("{section}.{key}"))
}

fn address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SocketAddr, D::Error> {
    parse_address(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

fn span<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let text = String::deserialize(deserializer)?;
    parse_span(&text).map(Some).map_err(D::Error::custom)
}

pub(crate) fn parse_span(text: &str) -> Result<Duration, String> {
    // To some a capital M is minutes, and to others a small one is months. The wrong guess deletes the record.
    let is_clear = !text.trim_end().ends_with(['m', 'M']);
    let span = humantime::parse_duration(text).ok().filter(|span| is_clear && span.as_secs() > 0);
    span.ok_or_else(|| words!("cli-config-bad-time", text = format!("{text:?}")))
}

fn interval<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let rate = Some(f64::deserialize(deserializer)?).filter(|rate| (0.05..=1000.0).contains(rate));
    rate.map(|rate| Some(Duration::from_secs_f64(1.0 / rate)))
        .ok_or_else(|| D::Error::custom(words!("cli-config-bad-rate")))
}

impl Default for Gateway {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::UNSPECIFIED, GATEWAY_PORT).into(),
            venue: "home".parse().expect("it is a valid name"),
            join_code: None,
            charters: Vec::new(),
            follow: Vec::new(),
            mdns: true,
            link: None,
            link_ca_file: None,
            retention: None,
            idle_exit: None,
            one_voice: None,
            shake_admits: false,
        }
    }
}

impl Default for Appservice {
    fn default() -> Self {
        let Caps { puppets: max_puppets, rooms: max_rooms } = Caps::default();
        Self { listen: (Ipv4Addr::LOCALHOST, APPSERVICE_PORT).into(), max_puppets, max_rooms, lane: true }
    }
}

impl Appservice {
    pub(crate) fn caps(&self) -> Caps {
        Caps { puppets: self.max_puppets, rooms: self.max_rooms }
    }
}

impl Default for Account {
    fn default() -> Self {
        Self { interval: None, burst: 10, lane: true }
    }
}

impl Default for Rooms {
    fn default() -> Self {
        Self { direct_chats_aloud: false, voice_replies: true }
    }
}

impl Default for Link {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, APPSERVICE_PORT + 1).into(),
            url: None,
            tls_certificate: None,
            tls_key: None,
        }
    }
}

impl Https {
    pub(crate) fn is_on(&self) -> bool {
        self.on.unwrap_or(self.certificate.is_some() || self.key.is_some())
    }
}

impl Default for Find {
    fn default() -> Self {
        Self { ollama: 11434, llama_cpp: 8080, lm_studio: 1234, voicevox: 50021, aivisspeech: 10101 }
    }
}

impl Default for Log {
    fn default() -> Self {
        Self { level: "info".to_owned(), format: LogFormat::Text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(file: &[u8], variables: &[(&str, &str)]) -> Result<Config> {
        let dir = tempfile::tempdir().unwrap();
        let folder = Folder(dir.path().to_owned());
        std::fs::write(folder.config(), file).unwrap();
        Config::load_with(&folder, variables.iter().map(|(name, value)| (name.to_string(), value.to_string())))
    }

    #[test]
    fn the_environment_overrides_the_file() {
        let variables = [
            ("STACKCHAN_GATEWAY_JOIN_CODE", "0012"),
            ("STACKCHAN_GATEWAY_MDNS", "false"),
            ("STACKCHAN_DIR", "x"),
            ("STACKCHAN_LANGUAGE", "ja"),
        ];
        let gateway = load(b"[gateway]\njoin_code = 'file'\nlisten = 9000", &variables).unwrap().gateway;
        assert_eq!((gateway.join_code.as_deref(), gateway.mdns, gateway.listen.port()), (Some("0012"), false, 9000));
    }

    #[test]
    fn a_byte_order_mark_or_shift_jis_gives_the_same_result() {
        let text = "[gateway]\r\nvenue = \"東京\"\r\n";
        for bytes in [format!("\u{feff}{text}").into_bytes(), encoding_rs::SHIFT_JIS.encode(text).0.into_owned()] {
            assert_eq!(load(&bytes, &[]).unwrap().gateway.venue.as_str(), "東京");
        }
    }

    #[test]
    fn tabs_and_unseen_line_ends_change_nothing_and_look_alikes_are_named() {
        for text in ["[gateway]\rvenue = 'a'\r", "[gateway]\u{3000}\n\tvenue\t=\t'a'\u{3000}"] {
            assert_eq!(load(text.as_bytes(), &[]).unwrap().gateway.venue.as_str(), "a");
        }
        let slips = [
            ("venue\u{3000}= 'a'", "full-width space"),
            ("venue ＝ 'a'", "not by ＝"),
            ("venue = “a”", "plain quotes"),
        ];
        for (line, cause) in slips {
            let why = load(format!("[gateway]\n{line}").as_bytes(), &[]).err().unwrap().to_string();
            assert!(why.contains("see line 2") && why.contains(cause), "{why}");
        }
    }

    #[test]
    fn a_mistake_is_named_and_no_secret_is_quoted() {
        let error = |file: &str| load(file.as_bytes(), &[]).err().unwrap().to_string();
        assert!(error("[gateway]\njoincode = 'x'").contains("joincode"));
        let syntax = error("[gateway]\njoin_code = hunter2");
        assert!(syntax.contains("line 2") && !syntax.contains("hunter2"), "{syntax}");
    }

    #[test]
    fn the_permission_map_keeps_its_dots_and_capitals() {
        let file = b"[permissions]\n'*' = 'block'\n'example.org' = 'user'\n'@Old.Name:example.org' = 'admin'";
        let permissions = load(file, &[]).unwrap().permissions;
        let levels =
            ["@x:y.example", "@a:example.org", "@Old.Name:example.org"].map(|user| permissions.level_of(user, None));
        assert_eq!(format!("{levels:?}"), "[Block, User, Admin]");
    }

    #[test]
    fn a_retention_that_could_be_misread_is_refused() {
        let retention =
            |text| load(b"", &[("STACKCHAN_GATEWAY_RETENTION", text)]).map(|config| config.gateway.retention);
        assert_eq!(retention("30 days").unwrap(), Some(Duration::from_secs(30 * 86_400)));
        assert!(["30", "0s", "6m", "soon"].into_iter().all(|text| retention(text).is_err()));
    }
}

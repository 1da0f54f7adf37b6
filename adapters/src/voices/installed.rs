//! The synthesisers that this machine has without being told of them.

use std::{
    env,
    path::{Path, PathBuf},
};

use stackchan_protocol::Language;

use super::voice::{Engine, Voice};

/// Half-tones above its own pitch.
const OPEN_JTALK_PITCHES: [&str; 8] = ["7", "2", "11", "-2", "4.5", "13", "0", "9"];
const ESPEAK_VARIANTS: [&str; 8] = ["f3", "m3", "f5", "m1", "f2", "m7", "f4", "m2"];
const DICTIONARIES: [&str; 3] =
    ["/var/lib/mecab/dic/open-jtalk/naist-jdic", "/opt/homebrew/opt/open-jtalk/dic", "/usr/local/opt/open-jtalk/dic"];
const HTS_VOICES: [&str; 3] = [
    "/usr/share/hts-voice/nitech-jp-atr503-m001/nitech_jp_atr503_m001.htsvoice",
    "/opt/homebrew/opt/open-jtalk/voice/m100/nitech_jp_atr503_m001.htsvoice",
    "/usr/local/opt/open-jtalk/voice/m100/nitech_jp_atr503_m001.htsvoice",
];

pub(super) fn voices() -> impl Iterator<Item = Voice> {
    let voice = |name: &str, command: &[&str], language, speakers: [&str; 8]| {
        let engine = Engine::Command(command.iter().map(ToString::to_string).collect());
        is_on_path(command[0])
            .then(|| Voice::new(name.to_owned(), engine, language, speakers.map(str::to_owned).into()))
    };
    let files = first_file("OPEN_JTALK_DICTIONARY", DICTIONARIES).zip(first_file("OPEN_JTALK_VOICE", HTS_VOICES));
    let open_jtalk = files.and_then(|(dictionary, hts)| {
        let command = ["open_jtalk", "-x", &dictionary, "-m", &hts, "-fm", "{speaker}", "-ow", "{output}"];
        voice("open-jtalk", &command, Some(Language::Ja), OPEN_JTALK_PITCHES)
    });
    let espeak = ["espeak-ng", "--stdin", "-b", "1", "-v", "{language}+{speaker}", "-w", "{output}"];
    open_jtalk.into_iter().chain(voice("espeak-ng", &espeak, None, ESPEAK_VARIANTS))
}

fn is_on_path(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder: PathBuf| folder.join(&file).is_file())
}

fn first_file(variable: &str, usual: [&str; 3]) -> Option<String> {
    env::var(variable).ok().into_iter().chain(usual.map(str::to_owned)).find(|path| Path::new(path).exists())
}

/// The variable that would name the file which an installed Open JTalk is missing.
pub(super) fn open_jtalk_lacks() -> Option<&'static str> {
    let files = [("OPEN_JTALK_VOICE", HTS_VOICES), ("OPEN_JTALK_DICTIONARY", DICTIONARIES)];
    let (variable, _) = files.into_iter().find(|(variable, usual)| first_file(variable, *usual).is_none())?;
    is_on_path("open_jtalk").then_some(variable)
}

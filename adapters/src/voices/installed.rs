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

/// The speaker is a number among the voices of the line's language. Like the line, it is never a part of the script.
const WINDOWS_SPEECH: &str = "$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName System.Speech; \
    $text = (New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8)).ReadToEnd(); \
    $synth = New-Object Speech.Synthesis.SpeechSynthesizer; \
    $voices = @($synth.GetInstalledVoices().VoiceInfo | Where-Object { $_.Culture.Name -like '{language}*' }); \
    $synth.SelectVoice($voices[[int]$env:SPEAKER % $voices.Count].Name); \
    $wav = New-Object IO.MemoryStream; $synth.SetOutputToWaveStream($wav); $synth.Speak($text); \
    $synth.SetOutputToNull(); $wav.WriteTo([Console]::OpenStandardOutput())";

pub(super) fn voices() -> impl Iterator<Item = Voice> {
    voices_of(env::consts::OS, is_on_path)
}

fn voices_of(system: &str, is_installed: fn(&str) -> bool) -> impl Iterator<Item = Voice> + use<> {
    let voice = |name: &str, command: &[&str], language, speakers: &[&str]| {
        let engine = Engine::Command(command.iter().map(ToString::to_string).collect());
        is_installed(command[0])
            .then(|| Voice::new(name.to_owned(), engine, language, speakers.iter().map(ToString::to_string).collect()))
    };
    let files = first_file("OPEN_JTALK_DICTIONARY", DICTIONARIES).zip(first_file("OPEN_JTALK_VOICE", HTS_VOICES));
    let open_jtalk = files.and_then(|(dictionary, hts)| {
        let command = ["open_jtalk", "-x", &dictionary, "-m", &hts, "-fm", "{speaker}", "-ow", "{output}"];
        voice("open-jtalk", &command, Some(Language::Ja), &OPEN_JTALK_PITCHES)
    });
    let espeak = ["espeak-ng", "--stdin", "-b", "1", "-v", "{language}+{speaker}", "-w", "{output}"];
    let say = ["say", "-v", "{speaker}", "--data-format=LEI16@22050", "-o", "{output}"];
    let powershell = ["powershell", "-NoProfile", "-NonInteractive", "-Command", WINDOWS_SPEECH];
    let of_the_system = match system {
        "macos" => vec![
            voice("macos-ja", &say, Some(Language::Ja), &["Kyoko"]),
            voice("macos-en", &say, Some(Language::En), &["Samantha", "Daniel", "Karen", "Moira"]),
        ],
        "windows" => vec![voice("windows", &powershell, None, &["0", "1", "2", "3"])],
        _ => Vec::new(),
    };
    let espeak = voice("espeak-ng", &espeak, None, &ESPEAK_VARIANTS);
    open_jtalk.into_iter().chain(of_the_system.into_iter().flatten()).chain(espeak)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_s_own_speech_is_found_on_that_system_alone_and_comes_before_espeak() {
        let names_on = |system| {
            let voices = voices_of(system, |program| program != "open_jtalk");
            Vec::from_iter(voices.map(|voice| voice.name().to_owned()))
        };
        assert_eq!(names_on("windows"), ["windows", "espeak-ng"]);
        assert_eq!(names_on("macos"), ["macos-ja", "macos-en", "espeak-ng"]);
        assert_eq!(names_on("linux"), ["espeak-ng"]);
    }
}

//! A synthesiser on this machine. The text goes to its standard input, and never into a command line.

use std::process::Stdio;

use stackchan_protocol::{Language, text};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::Command,
};

use crate::sound::{Sound, WAV_BYTES};

/// Open JTalk reads one line of 1,024 bytes, and drops the rest.
const PIECE_BYTES: usize = 600;

pub(super) async fn speak(command: &[String], text: &str, speaker: &str) -> Result<Sound, String> {
    // espeak-ng would take what is in double brackets for phonemes.
    let text = text.replace(char::is_control, " ").replace(['[', ']'], " ");
    let mut whole = Sound::default();
    for piece in pieces(&text) {
        let sound = run(command, piece, speaker, Language::of(&text)).await?;
        whole.rate = sound.rate;
        whole.samples.extend(sound.samples);
    }
    Ok(whole)
}

async fn run(command: &[String], text: &str, speaker: &str, language: Language) -> Result<Sound, String> {
    let (program, arguments) =
        command.split_first().ok_or_else(|| text!("voice-empty-command").in_process_language())?;
    let failed = |why: std::io::Error| text!("voice-cannot-run", program, why).in_process_language();
    let folder = tempfile::tempdir().map_err(failed)?;
    let output = folder.path().join("line.wav");
    let fill = |argument: &String| {
        let argument = argument.replace("{output}", &output.to_string_lossy());
        argument.replace("{language}", language.pick("ja", "en")).replace("{speaker}", speaker)
    };
    let mut child = Command::new(program);
    child.env("SPEAKER", speaker);
    child.args(arguments.iter().map(fill)).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = child.kill_on_drop(true).spawn().map_err(failed)?;
    // If it ends without reading, its status tells more than this error would.
    let _ = child.stdin.take().expect("it is piped").write_all(format!("{text}\n").as_bytes()).await;
    let mut wav = read_bounded(child.stdout.take().expect("it is piped")).await.map_err(failed)?;
    let status = child.wait().await.map_err(failed)?;
    if !status.success() {
        return Err(text!("voice-ended", program, status).in_process_language());
    }
    if let Ok(file) = tokio::fs::File::open(&output).await {
        wav = read_bounded(file).await.map_err(failed)?;
    }
    Sound::from_wav(wav)
}

async fn read_bounded(source: impl AsyncRead + Unpin) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(WAV_BYTES as u64).read_to_end(&mut bytes).await.map(|_| bytes)
}

/// Cut after a sentence where there is one, or else after a word.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while text.len() > PIECE_BYTES {
        let most = &text[..text.floor_char_boundary(PIECE_BYTES)];
        let after_last = |marks: &[char]| most.rmatch_indices(marks).next().map(|(at, mark)| at + mark.len());
        let end =
            after_last(&['。', '！', '？', '.', '!', '?']).or_else(|| after_last(&['、', ' '])).unwrap_or(most.len());
        let (piece, rest) = text.split_at(end);
        pieces.push(piece);
        text = rest;
    }
    pieces.push(text);
    pieces.retain(|piece| piece.contains(char::is_alphanumeric));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_between_sentences_and_loses_nothing() {
        let text = format!("{}{}", "これは長い話です。".repeat(30), "あ".repeat(230));
        let pieces = pieces(&text);
        assert_eq!(pieces.concat(), text);
        assert!(pieces.iter().all(|piece| piece.len() <= PIECE_BYTES) && pieces[0].ends_with('。'));
    }
}

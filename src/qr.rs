//! A QR code for a terminal.

use anyhow::{Context, Result};
use qrcode::{EcLevel, QrCode, render::unicode::Dense1x2};

use crate::words::words;

/// Black on white whatever the terminal's own colours, since not every camera reads the reverse.
pub(crate) fn draw(text: &str) -> Result<String> {
    let code = QrCode::with_error_correction_level(text, EcLevel::L).with_context(|| words!("cli-too-long-for-qr"))?;
    let picture = code.render::<Dense1x2>().build();
    Ok(picture.lines().map(|line| format!("\x1b[30;107m{line}\x1b[0m")).collect::<Vec<_>>().join("\n"))
}

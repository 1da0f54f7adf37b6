//! Fetching a voice message or a picture over the link, a piece at a time.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use stackchan_link::{Answer, Call};
use stackchan_protocol::text;

use crate::line::Line;

/// The appservice downloads no more.
const MOST_BYTES: usize = 8 * 1024 * 1024;

/// A file that a person has sent to a room.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoomFile {
    /// As its sender has stated it.
    pub mime_type: String,
    /// Decrypted, if it was encrypted.
    pub bytes: Vec<u8>,
}

pub(crate) struct Piece {
    pub(crate) mime_type: String,
    /// That of the whole file.
    pub(crate) size: usize,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) async fn fetch_piece(line: &Line, id: &str, offset: usize) -> Result<Piece, String> {
    match line.call(Call::Media { id: id.to_owned(), offset }).await {
        Answer::Media { mime_type, size, base64 } => {
            Ok(Piece { mime_type, size, bytes: BASE64_STANDARD.decode(base64).map_err(|why| why.to_string())? })
        }
        Answer::Failed { why } => Err(why),
        _ => Err(text!("problem-no-file").in_process_language()),
    }
}

pub(crate) async fn fetch(line: &Line, id: &str) -> Result<RoomFile, String> {
    let Piece { mime_type, size, mut bytes } = fetch_piece(line, id, 0).await?;
    while bytes.len() < size {
        let next = fetch_piece(line, id, bytes.len()).await?.bytes;
        if next.is_empty() || size > MOST_BYTES {
            return Err(text!("problem-no-file").in_process_language());
        }
        bytes.extend(next);
    }
    Ok(RoomFile { mime_type, bytes })
}

//! Whether a sled file ends in the middle of what was written to it. sled itself drops such an end without a word.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

const SEGMENT_BYTES: u64 = 512 * 1024;
const SEGMENT_HEADER_BYTES: usize = 20;
/// A segment's header has its position in the log with these bits turned.
const TURNED_BITS: u64 = 0x7fff_ffff_ffff_ffff;
/// Kinds of message.
const UNWRITTEN: u8 = 0;
const CAP: u8 = 2;

pub(crate) fn is_cut_short(file: &Path) -> io::Result<bool> {
    let mut file = File::open(file)?;
    let mut segment = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len() / SEGMENT_BYTES * SEGMENT_BYTES))?;
    file.read_to_end(&mut segment)?;
    Ok(segment.iter().any(|byte| *byte != 0) && walk(&segment).is_none())
}

/// `None` if the bytes run out within a header or a message.
fn walk(segment: &[u8]) -> Option<()> {
    let (header, mut rest) = segment.split_at_checked(SEGMENT_HEADER_BYTES)?;
    let number = (u64::from_le_bytes(header[4..12].try_into().ok()?) ^ TURNED_BITS) / SEGMENT_BYTES;
    while !rest.is_empty() {
        // A checksum, the kind, the length, the segment's number, a page's id, and then the contents.
        let kind = take(&mut rest, 5)?[4];
        if kind == UNWRITTEN {
            break;
        }
        let length = varint(&mut rest)?;
        let its_segment = varint(&mut rest)?;
        let _page = varint(&mut rest)?;
        // Behind the newest message lies what the segment held when it was last used.
        if its_segment != number {
            break;
        }
        // It fills its segment, and this one is short.
        if kind == CAP {
            return None;
        }
        take(&mut rest, length.try_into().ok()?)?;
    }
    Some(())
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Option<&'a [u8]> {
    bytes.split_off(..count)
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let first = u64::from(take(bytes, 1)?[0]);
    Some(match first {
        0..=240 => first,
        241..=248 => 240 + 256 * (first - 241) + u64::from(take(bytes, 1)?[0]),
        249 => 2288 + u64::from(u16::from_be_bytes(take(bytes, 2)?.try_into().ok()?)),
        _ => take(bytes, first as usize - 247)?.iter().rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: &[u8] = include_bytes!("../../../tests/old-data/format-1/gateway-data/db");

    #[test]
    fn a_whole_file_passes_and_only_a_cut_between_two_messages_does_too() {
        assert!(walk(WHOLE).is_some());
        let unnoticed = (1..WHOLE.len()).filter(|length| walk(&WHOLE[..*length]).is_some()).count();
        assert!(unnoticed * 50 < WHOLE.len(), "{unnoticed} of {}", WHOLE.len());
    }

    #[test]
    fn fuzz_ends_of_queues() {
        crate::fuzz::with_bytes(&[&WHOLE[..2000]], |bytes| walk(bytes).is_some());
    }
}

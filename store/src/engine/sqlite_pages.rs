//! Reads rows page by page, as SQLite's file format lays them out. SQLite itself goes down from the root, and so loses
//! all that hangs under a damaged page, or everything if that is the first.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{Cursor, Read, Seek, SeekFrom},
    path::Path,
};

use super::{
    Pair, Visit,
    sqlite::{PAGE_BYTES, journal_of},
};
use crate::{Error, Result, tally::checksum};

const INTERIOR_PAGE: u8 = 2;
const LEAF_PAGE: u8 = 10;
/// How much of a row stays in its page, at most and at least.
const MOST_LOCAL: usize = (PAGE_BYTES - 12) * 64 / 255 - 23;
const LEAST_LOCAL: usize = (PAGE_BYTES - 12) * 32 / 255 - 23;
const MOST_ROW_BYTES: usize = 16 * 1024 * 1024;
const JOURNAL_HEADER: usize = 32;
const FRAME_HEADER: usize = 24;

type Page = [u8; PAGE_BYTES];

struct Pages<F> {
    file: Option<F>,
    /// The newest committed version of each page that the journal has.
    newer: BTreeMap<u32, Box<Page>>,
}

pub(super) fn rescue(path: &Path, visit: Visit) -> Result<()> {
    let open = |path: &Path| match File::open(path) {
        Err(why) if why.kind() == std::io::ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some).map_err(|why| Error::disk(path, why)),
    };
    let newer = match open(&journal_of(path))? {
        Some(journal) => committed_pages(journal),
        None => committed_pages(Cursor::new([])),
    };
    Pages { file: open(path)?, newer }.visit_rows(visit);
    Ok(())
}

/// Frames from before the journal last began anew have another salt. Each row has a checksum, so the frames' are not needed.
fn committed_pages(mut journal: impl Read) -> BTreeMap<u32, Box<Page>> {
    let mut committed = BTreeMap::new();
    let mut open = BTreeMap::new();
    let mut header = [0; JOURNAL_HEADER];
    let mut frame = [0; FRAME_HEADER];
    let mut page = [0; PAGE_BYTES];
    if journal.read_exact(&mut header).is_err() {
        return committed;
    }
    let mut first_salt = None;
    while journal.read_exact(&mut frame).and_then(|()| journal.read_exact(&mut page)).is_ok() {
        // The header's may be what is damaged.
        let salt = &frame[8..16];
        if salt != first_salt.get_or_insert_with(|| salt.to_vec()) && *salt != header[16..24] {
            continue;
        }
        open.insert(number_at(&frame, 0, 4).unwrap_or(0) as u32, Box::new(page));
        let ends_a_transaction = frame[4..8] != [0; 4];
        if ends_a_transaction {
            committed.append(&mut open);
        }
    }
    committed
}

impl<F: Read + Seek> Pages<F> {
    fn visit_rows(&mut self, visit: Visit) {
        let bytes = self.file.as_mut().and_then(|file| file.seek(SeekFrom::End(0)).ok()).unwrap_or(0);
        let in_file = (bytes / PAGE_BYTES as u64) as u32;
        let beyond: Vec<_> = self.newer.keys().copied().filter(|number| *number > in_file).collect();
        // The first page has the schema alone.
        for number in (2..=in_file).chain(beyond) {
            let Some(page) = self.page(number) else { continue };
            for cell in cells_in(&page) {
                if let Some((key, value)) = self.row_at(cell).as_deref().and_then(pair_in) {
                    let _ = visit(&key, &value);
                }
            }
        }
    }

    fn page(&mut self, number: u32) -> Option<Box<Page>> {
        if let Some(page) = self.newer.get(&number) {
            return Some(page.clone());
        }
        let file = self.file.as_mut()?;
        let mut page = Box::new([0; PAGE_BYTES]);
        file.seek(SeekFrom::Start(u64::from(number.checked_sub(1)?) * PAGE_BYTES as u64)).ok()?;
        file.read_exact(&mut *page).ok().map(|()| page)
    }

    /// A long row goes on in a chain of pages.
    fn row_at(&mut self, mut cell: &[u8]) -> Option<Vec<u8>> {
        let length = take_varint(&mut cell).filter(|length| *length <= MOST_ROW_BYTES)?;
        if length <= MOST_LOCAL {
            return Some(cell.get(..length)?.to_vec());
        }
        let filling = LEAST_LOCAL + (length - LEAST_LOCAL) % (PAGE_BYTES - 4);
        let local = if filling <= MOST_LOCAL { filling } else { LEAST_LOCAL };
        let mut row = cell.get(..local)?.to_vec();
        let mut next = number_at(cell, local, 4)?;
        while row.len() < length {
            let page = self.page(next as u32)?;
            row.extend_from_slice(&page[4..]);
            next = number_at(&*page, 0, 4)?;
        }
        row.truncate(length);
        Some(row)
    }
}

/// In a table with no rowid, interior pages hold rows too, each after the number of a child.
fn cells_in(page: &Page) -> impl Iterator<Item = &[u8]> {
    let (pointers_at, child_bytes) = if page[0] == INTERIOR_PAGE { (12, 4) } else { (8, 0) };
    let has_rows = [INTERIOR_PAGE, LEAF_PAGE].contains(&page[0]);
    let count = if has_rows { number_at(page, 3, 2).unwrap_or(0) } else { 0 };
    let offsets = (0..count).map_while(move |cell| number_at(page, pointers_at + 2 * cell, 2));
    offsets.filter_map(move |offset| page.get(offset + child_bytes..))
}

/// A row is the length of its header, a type for each column, and the columns.
fn pair_in(row: &[u8]) -> Option<Pair> {
    let mut header = row;
    let columns = row.get(take_varint(&mut header)?..)?;
    let mut blob_length = || Some(take_varint(&mut header)?.checked_sub(12)? / 2);
    let (key, rest) = columns.split_at_checked(blob_length()?)?;
    let (value, stored) = rest.split_at_checked(blob_length()?)?;
    // An integer takes as few bytes as it can, and none for 0 or 1. The bytes that it leaves out must match too.
    let expected = i64::from(checksum(key, value) as i32);
    let is_intact = match stored {
        [] => expected == 0 || expected == 1,
        [first, rest @ ..] if rest.len() < 4 => {
            expected == rest.iter().fold(i64::from(*first as i8), |number, byte| number << 8 | i64::from(*byte))
        }
        _ => false,
    };
    // Nothing at all has the checksum 0.
    (is_intact && !key.is_empty()).then(|| (key.to_vec(), value.to_vec()))
}

/// Four bytes hold any length that a row can have.
fn take_varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0;
    for _ in 0..4 {
        let (byte, rest) = bytes.split_first()?;
        *bytes = rest;
        number = number << 7 | usize::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some(number);
        }
    }
    None
}

fn number_at(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..at + length)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::{Engine, engine::Changes};

    #[test]
    fn fuzz_damaged_records() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let sizes = [1, 300, 5000];
        let written: Changes = sizes.iter().map(|size| (size.to_string().into(), Some(vec![b'x'; *size]))).collect();
        let mut pairs = Engine::Sqlite.open(&path).unwrap();
        pairs.write(&written).unwrap();
        pairs.flush().unwrap()().unwrap();
        let journal = std::fs::read(journal_of(&path)).unwrap();
        pairs.close().unwrap();
        crate::fuzz::with_bytes(&[&std::fs::read(&path).unwrap(), &journal], |bytes| {
            let mut found = 0;
            let mut pages = Pages { file: Some(Cursor::new(bytes)), newer: committed_pages(bytes) };
            pages.visit_rows(&mut |key, value| {
                assert_eq!(written[key].as_deref(), Some(value), "only what was written is rescued");
                found += 1;
                ControlFlow::Continue(())
            });
            found > 0
        });
    }
}

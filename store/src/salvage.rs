//! Copying what can be read of a damaged store.

use std::{collections::BTreeMap, ops::ControlFlow, path::Path};

use crate::{
    Engine, Error, Result,
    batch::{decode, encode},
    bounds::{Bounds, bounds_key, split_entry_key},
    copy::Draft,
    engine::Changes,
    folder::Folder,
    format_1,
    seal::Seal,
    tally::{self, Tally},
};

const STEP: usize = 500;

/// How much of a store was saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Salvaged {
    /// How many were copied to the new store.
    pub values: u64,
    /// How many it had when its count was last written, if that could be read.
    pub expected: Option<u64>,
    /// It is certain that nothing is missing.
    pub is_whole: bool,
}

#[derive(Default)]
struct Rescue {
    unwritten: Changes,
    /// The lowest and the highest number found of each log.
    logs: BTreeMap<Vec<u8>, (u64, u64)>,
    tally: Option<Tally>,
}

/// Makes a new store at `into`, and leaves the one at `from` as it is.
pub fn salvage(from: &Path, into: &Path, engine: Engine) -> Result<Salvaged> {
    let old = Folder::lock_to_read(from)?;
    let new = Folder::lock_to_write(into)?;
    let mut draft = new.begin_draft(engine)?;
    let mut rescue = Rescue::default();
    let is_proven = match old.examine(into) {
        Ok(Some(whole)) => draft.copy_all(|first, visit| whole.pairs.scan(first, visit)).map(|()| true)?,
        Ok(None) => true,
        Err(Error::DamagedFile { .. }) => rescue.run(&old, into, &mut draft).map(|()| false)?,
        Err(error) => return Err(error),
    };
    let sealed = Seal::read(from).ok().flatten().map(|seal| seal.batches);
    let is_the_last =
        |tally: &Tally| tally.contents == draft.contents() && sealed.is_some_and(|it| tally.batches >= it);
    let salvaged = Salvaged {
        values: draft.contents().count,
        expected: rescue.tally.map(|tally| tally.contents.count),
        is_whole: is_proven || rescue.tally.as_ref().is_some_and(is_the_last),
    };
    rescue.mend_logs(&mut draft)?;
    draft.finish(Tally::default())?;
    new.seal_draft(engine, 0)?;
    new.adopt_draft(engine)?;
    new.discard_draft().map(|()| salvaged)
}

impl Rescue {
    fn run(&mut self, old: &Folder, scratch: &Path, draft: &mut Draft) -> Result<()> {
        let mut places: Vec<_> = Engine::ALL.into_iter().map(|engine| (engine, old.find(engine))).collect();
        places.retain(|(engine, place)| *engine == Engine::Sqlite || place.exists());
        if format_1::is_in(old.path()) {
            places.insert(0, (Engine::Sled, old.path().to_owned()));
        }
        let mut written = Ok(());
        for (engine, place) in places {
            engine.rescue(&place, scratch, &mut |key, value| {
                self.keep(key, value);
                if self.unwritten.len() >= STEP && written.is_ok() {
                    written = draft.write(std::mem::take(&mut self.unwritten));
                }
                ControlFlow::Continue(())
            })?;
        }
        written.and_then(|()| draft.write(std::mem::take(&mut self.unwritten)))
    }

    fn keep(&mut self, key: &[u8], value: &[u8]) {
        if key == tally::KEY {
            self.tally = decode(value).ok();
            return;
        }
        if let Some((log, number)) = split_entry_key(key) {
            let (lowest, highest) = self.logs.entry(log.to_vec()).or_insert((number, number));
            *lowest = number.min(*lowest);
            *highest = number.max(*highest);
        }
        if let Some(log) = key.strip_prefix(&bounds_key(&[])[..]) {
            self.logs.entry(log.to_vec()).or_insert((u64::MAX, 0));
        }
        self.unwritten.insert(key.to_vec(), Some(value.to_vec()));
    }

    /// A log must end at an entry that it has, or its readers would wait for the rest.
    fn mend_logs(&self, draft: &mut Draft) -> Result<()> {
        let mut changes = Changes::new();
        for (log, (lowest, highest)) in &self.logs {
            let stored = draft.get(&bounds_key(log))?.and_then(|bytes| decode::<Bounds>(&bytes).ok());
            let bounds = match stored.unwrap_or_default() {
                stored if lowest > highest => Bounds { trimmed: stored.last, last: stored.last },
                _ => Bounds { trimmed: lowest.saturating_sub(1), last: *highest },
            };
            changes.insert(bounds_key(log), Some(encode(&bounds)));
        }
        draft.write(changes)
    }
}

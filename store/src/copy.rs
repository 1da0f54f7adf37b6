//! A new database, filled from another. It holds nothing that has been deleted, and no room to spare.

use std::{ops::ControlFlow, path::PathBuf};

use crate::{
    Engine, Result,
    engine::{Changes, Pairs, Visit},
    tally::{Contents, FIRST_KEY, Tally},
};

/// What is read in one go, while a store that is in use waits.
const STEP_BYTES: usize = 128 * 1024;

pub(crate) struct Draft {
    engine: Engine,
    place: PathBuf,
    pairs: Box<dyn Pairs>,
    tally: Tally,
}

impl Draft {
    pub(crate) fn create(engine: Engine, place: PathBuf) -> Result<Self> {
        Ok(Self { pairs: engine.open(&place)?, engine, place, tally: Tally::default() })
    }

    pub(crate) fn copy_all(&mut self, mut scan: impl FnMut(&[u8], Visit) -> Result<()>) -> Result<()> {
        let mut first = FIRST_KEY.to_vec();
        loop {
            let mut changes = Changes::new();
            let mut bytes = 0;
            scan(&first, &mut |key, value| {
                changes.insert(key.to_vec(), Some(value.to_vec()));
                bytes += key.len() + value.len();
                if bytes < STEP_BYTES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            let Some((last, _)) = changes.last_key_value() else { return Ok(()) };
            first = [last, &[0][..]].concat();
            self.write(changes)?;
        }
    }

    /// It does not wait for the disk, since an unfinished draft is thrown away.
    pub(crate) fn write(&mut self, changes: Changes) -> Result<()> {
        self.tally.write(&mut *self.pairs, changes)?;
        self.pairs.flush().map(drop)
    }

    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        self.pairs.get(key)
    }

    pub(crate) fn contents(&self) -> Contents {
        self.tally.contents
    }

    /// Does now the work of closing and opening it, so that little is left for when a store waits for that.
    pub(crate) fn settle(self) -> Result<Self> {
        self.pairs.close()?;
        Ok(Self { pairs: self.engine.open(&self.place)?, ..self })
    }

    /// Closes it, with the history of `like` and its own contents.
    pub(crate) fn finish(mut self, like: Tally) -> Result<Contents> {
        self.tally = Tally { contents: self.tally.contents, ..like };
        self.write(Changes::new())?;
        self.pairs.close().map(|()| self.tally.contents)
    }
}

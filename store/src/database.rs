//! An open database that is shared: reading, writing and flushing it, and copying it while it is in use.

use std::{
    collections::BTreeSet,
    ops::ControlFlow,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use crate::{
    Engine, Error, Result,
    copy::Draft,
    engine::{Changes, Pair, Pairs, Visit},
    folder::Folder,
    seal::{Seal, Sealer},
    tally::Tally,
};

/// As sled opens it reads all that was written since it last opened, so it is rewritten after so much.
const SLED_REWRITE_BYTES: usize = if cfg!(test) { 64 * 1024 } else { 64 * 1024 * 1024 };
/// A copy catches up so often with the store in use, before the store has to wait for it.
const CATCH_UPS: usize = 2;

/// Its locks are taken in the order of its fields.
pub(crate) struct Database {
    copying: Mutex<()>,
    /// Held through a flush. `None` if it is open for reading only.
    sealer: Mutex<Option<Sealer>>,
    state: Mutex<State>,
    engine: Engine,
    folder: Folder,
}

struct State {
    /// An error once a write has failed, since nothing is then known of the files.
    pairs: Result<Box<dyn Pairs>>,
    tally: Tally,
    is_writable: bool,
    written_bytes: usize,
    /// The keys written since a copy under way last caught up.
    touched: Option<BTreeSet<Vec<u8>>>,
}

/// A copy that is nearly up to date.
pub(crate) struct Copying<'a> {
    source: &'a Database,
    draft: Draft,
    /// It never held what these batches erased.
    began_after: u64,
    _turn: Turn<'a>,
}

/// Nothing can be written while this is held.
pub(crate) struct Frozen<'a>(MutexGuard<'a, State>);

struct Turn<'a> {
    source: &'a Database,
    _copying: MutexGuard<'a, ()>,
}

impl Database {
    pub(crate) fn open(path: &Path, wanted: Option<Engine>) -> Result<Self> {
        let folder = Folder::lock_to_write(path)?;
        let (engine, tally) = folder.make_ready(wanted)?;
        let pairs = engine.open(&engine.place_in(path))?;
        let sealer = Sealer::open(path)?;
        folder.sync()?;
        Ok(Self::new(folder, engine, pairs, tally, Some(sealer)))
    }

    pub(crate) fn open_to_read(path: &Path) -> Result<Self> {
        let folder = Folder::lock_to_read(path)?;
        let examined = folder.examine(&std::env::temp_dir())?.ok_or_else(|| Error::Missing(path.to_owned()))?;
        let (engine, tally) = examined.proof.unwrap_or((Engine::Sled, Tally::default()));
        Ok(Self::new(folder, engine, examined.pairs, tally, None))
    }

    pub(crate) fn engine(&self) -> Engine {
        self.engine
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        lock(&self.state).pairs()?.get(key)
    }

    /// At most `most` pairs from `first` on, whose keys start with `prefix`.
    pub(crate) fn read(&self, prefix: &[u8], first: &[u8], most: usize) -> Result<Vec<Pair>> {
        let mut pairs = Vec::new();
        self.scan(first, &mut |key, value| {
            if pairs.len() == most || !key.starts_with(prefix) {
                return ControlFlow::Break(());
            }
            pairs.push((key.to_vec(), value.to_vec()));
            ControlFlow::Continue(())
        })?;
        Ok(pairs)
    }

    /// With `erases`, what the changes replace is to leave the files too.
    pub(crate) fn write(&self, changes: Changes, erases: bool) -> Result<()> {
        let state = &mut *lock(&self.state);
        if !state.is_writable {
            return Err(Error::disk(self.path(), "it is open for reading only"));
        }
        state.tally.batches += 1;
        if erases {
            state.tally.erased_in = state.tally.batches;
        }
        state.written_bytes +=
            changes.iter().map(|(key, value)| key.len() + value.as_ref().map_or(0, Vec::len)).sum::<usize>();
        if let Some(touched) = &mut state.touched {
            touched.extend(changes.keys().cloned());
        }
        let pairs = state.pairs.as_mut().map_err(|error| error.clone())?;
        state.tally.write(&mut **pairs, changes).inspect_err(|error| state.pairs = Err(error.clone()))
    }

    pub(crate) fn flush(&self) -> Result<()> {
        let mut sealer = lock(&self.sealer);
        let Some(sealer) = &mut *sealer else { return Ok(()) };
        let (wait, batches) = {
            let mut state = lock(&self.state);
            (state.pairs().and_then(|pairs| pairs.flush()), state.tally.batches)
        };
        let flushed = wait.and_then(|wait| wait()).and_then(|()| sealer.write(Seal { engine: self.engine, batches }));
        flushed.inspect_err(|error| lock(&self.state).pairs = Err(error.clone()))
    }

    pub(crate) fn needs_rewriting(&self) -> bool {
        let state = lock(&self.state);
        let has_a_long_log = self.engine == Engine::Sled && state.written_bytes >= SLED_REWRITE_BYTES;
        state.is_writable && (state.tally.needs_scrubbing() || has_a_long_log)
    }

    /// Moves into fresh files, if that is due. No database promises that deleted bytes leave the old ones.
    pub(crate) fn rewrite_if_due(&self) -> Result<()> {
        let turn = self.take_turn();
        if !self.needs_rewriting() {
            return Ok(());
        }
        let copying = self.folder.begin_draft(self.engine).and_then(|draft| Copying::fill(turn, draft));
        match copying.and_then(|copying| self.move_into(copying)) {
            // After a failure in the midst of the move, the draft may be the database.
            Err(error) if lock(&self.state).pairs.is_err() => Err(error),
            outcome => outcome.and(self.discard_draft()),
        }
    }

    pub(crate) fn begin_copy(&self, draft: Draft) -> Result<Copying<'_>> {
        // A copy is also how the files of a store in use are checked.
        lock(&self.state).pairs()?.forget_cache();
        Copying::fill(self.take_turn(), draft)
    }

    pub(crate) fn freeze(&self) -> Frozen<'_> {
        Frozen(lock(&self.state))
    }

    fn new(folder: Folder, engine: Engine, pairs: Box<dyn Pairs>, tally: Tally, sealer: Option<Sealer>) -> Self {
        let state = State { pairs: Ok(pairs), tally, is_writable: sealer.is_some(), written_bytes: 0, touched: None };
        Self { copying: Mutex::default(), sealer: Mutex::new(sealer), state: Mutex::new(state), engine, folder }
    }

    fn scan(&self, first: &[u8], visit: Visit) -> Result<()> {
        lock(&self.state).pairs()?.scan(first, visit)
    }

    fn take_turn(&self) -> Turn<'_> {
        Turn { source: self, _copying: lock(&self.copying) }
    }

    fn discard_draft(&self) -> Result<()> {
        let _turn = self.take_turn();
        self.folder.discard_draft()
    }

    fn move_into(&self, mut copying: Copying) -> Result<()> {
        let _no_flush = lock(&self.sealer);
        let mut frozen = self.freeze();
        let tally = copying.catch_up_for_good(&mut frozen)?;
        copying.draft.finish(tally)?;
        let state = &mut *frozen.0;
        let old = std::mem::replace(&mut state.pairs, Err(Error::disk(self.path(), "it is being replaced")));
        let moved = old.and_then(|old| old.close()).and_then(|()| self.folder.adopt_draft(self.engine));
        state.pairs = moved.and_then(|()| self.engine.open(&self.engine.place_in(self.path())));
        state.tally = tally;
        state.written_bytes = 0;
        state.pairs()?;
        self.folder.sync()
    }
}

impl State {
    fn pairs(&mut self) -> Result<&mut Box<dyn Pairs>> {
        self.pairs.as_mut().map_err(|error| error.clone())
    }
}

impl<'a> Copying<'a> {
    /// Returns the tally that the copy is to have. That its contents agree also proves the source whole.
    pub(crate) fn catch_up_for_good(&mut self, Frozen(state): &mut Frozen) -> Result<Tally> {
        let mut changes = Changes::new();
        for key in state.touched.take().unwrap_or_default() {
            let value = state.pairs()?.get(&key)?;
            changes.insert(key, value);
        }
        self.draft.write(changes)?;
        let tally = Tally { scrubbed_through: self.began_after, ..state.tally };
        tally.contents.check_against(self.draft.contents(), &**state.pairs()?).map(|()| tally)
    }

    pub(crate) fn into_draft(self) -> Draft {
        self.draft
    }

    fn fill(turn: Turn<'a>, mut draft: Draft) -> Result<Self> {
        let source = turn.source;
        let began_after = {
            let mut state = lock(&source.state);
            state.touched = Some(BTreeSet::new());
            state.tally.batches
        };
        draft.copy_all(|first, visit| source.scan(first, visit))?;
        let mut copying = Self { source, draft, began_after, _turn: turn };
        for _ in 0..CATCH_UPS {
            copying.catch_up()?;
            copying.draft = copying.draft.settle()?;
        }
        Ok(copying)
    }

    fn catch_up(&mut self) -> Result<()> {
        let touched = lock(&self.source.state).touched.replace(BTreeSet::new()).unwrap_or_default();
        let changes = touched.into_iter().map(|key| self.source.get(&key).map(|value| (key, value)));
        self.draft.write(changes.collect::<Result<_>>()?)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.source.state).touched = None;
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use crate::{Batch, Engine, Log, Store};

    #[test]
    fn readers_and_writers_lose_nothing_while_it_is_rewritten() {
        for engine in Engine::ALL {
            let folder = tempfile::tempdir().unwrap();
            let store = Store::open_with(folder.path(), 1, engine).unwrap();
            let value = |number: u64| format!("{number:01000}");
            let has_rewritten = AtomicBool::new(false);
            let write = |name: &str| {
                let log = Log::open(&store, name).unwrap();
                let mut number = 0;
                let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
                while !has_rewritten.load(Ordering::SeqCst) {
                    number += 1;
                    let mut batch = Batch::default();
                    log.append(&mut batch, &value(number));
                    runtime.block_on(store.commit(batch)).unwrap();
                    assert_eq!(log.read(number - 1, 9).unwrap(), [(number, value(number))]);
                }
                number
            };
            let counts = std::thread::scope(|scope| {
                let writers = ["a", "b"].map(|name| scope.spawn(|| write(name)));
                for _ in 0..4 {
                    store.apply(Batch::erasing()).unwrap();
                    store.scrub().unwrap();
                }
                has_rewritten.store(true, Ordering::SeqCst);
                writers.map(|writer| writer.join().unwrap())
            });
            drop(store);
            let store = Store::open_with(folder.path(), 1, engine).unwrap();
            for (name, count) in ["a", "b"].into_iter().zip(counts) {
                let entries = Log::<String>::open(&store, name).unwrap().read(0, usize::MAX).unwrap();
                assert_eq!(entries, Vec::from_iter((1..=count).map(|number| (number, value(number)))));
                assert!(count > 0);
            }
        }
    }
}

//! Pairs in SQLite. It has no checksums, so each row carries its own.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, ErrorCode, OpenFlags, Row, config::DbConfig, params};

use super::{Changes, DiskWait, Pairs, Visit};
use crate::{Error, Result, tally::checksum};

pub(super) const PAGE_BYTES: usize = 4096;

/// The store has a lock of its own. With an exclusive one here too, SQLite needs no file of shared memory.
const SET_UP: &str = "
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA page_size = 4096;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON;
    PRAGMA journal_size_limit = 8388608;
    CREATE TABLE IF NOT EXISTS pairs (key BLOB PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID;";

pub(crate) struct Sqlite {
    connection: Connection,
    file: PathBuf,
}

impl Sqlite {
    pub(super) fn open(file: &Path) -> Result<Self> {
        let connection = Connection::open(file).map_err(|why| failure(file, why))?;
        connection.execute_batch(SET_UP).map_err(|why| failure(file, why))?;
        Ok(Self { connection, file: file.to_owned() })
    }

    fn query(&self, sql: &str, key: &[u8], visit: Visit) -> Result<()> {
        let fail = |why| failure(&self.file, why);
        let mut statement = self.connection.prepare_cached(sql).map_err(fail)?;
        let mut rows = statement.query([key]).map_err(fail)?;
        while let Some(row) = rows.next().map_err(fail)? {
            let (key, value) =
                intact_pair(row).ok_or_else(|| Error::damaged(&self.file, "a value does not match its checksum"))?;
            if visit(key, value).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn write_rows(&self, changes: &Changes) -> rusqlite::Result<()> {
        // All batches up to the next flush share one transaction.
        if self.connection.is_autocommit() {
            self.connection.execute_batch("BEGIN")?;
        }
        let mut put = self.connection.prepare_cached("INSERT OR REPLACE INTO pairs VALUES (?, ?, ?)")?;
        let mut remove = self.connection.prepare_cached("DELETE FROM pairs WHERE key = ?")?;
        for (key, value) in changes {
            match value {
                Some(value) => put.execute(params![key, value, checksum(key, value) as i32])?,
                None => remove.execute([key])?,
            };
        }
        Ok(())
    }
}

impl Pairs for Sqlite {
    fn forget_cache(&self) {
        let _ = self.connection.release_memory();
    }

    fn file(&self) -> &Path {
        &self.file
    }

    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        let mut found = None;
        self.query("SELECT key, value, checksum FROM pairs WHERE key = ?", key, &mut |_, value| {
            found = Some(value.to_vec());
            std::ops::ControlFlow::Break(())
        })?;
        Ok(found)
    }

    fn scan(&self, first: &[u8], visit: Visit) -> Result<()> {
        self.query("SELECT key, value, checksum FROM pairs WHERE key >= ? ORDER BY key", first, visit)
    }

    fn write(&mut self, changes: &Changes) -> Result<()> {
        self.write_rows(changes).map_err(|why| failure(&self.file, why))
    }

    /// The sync that `synchronous = FULL` would add to the commit is left to the caller, who need not hold up readers.
    fn flush(&mut self) -> Result<DiskWait> {
        if self.connection.is_autocommit() {
            return Ok(Box::new(|| Ok(())));
        }
        self.connection.execute_batch("COMMIT").map_err(|why| failure(&self.file, why))?;
        let journal = journal_of(&self.file);
        Ok(Box::new(move || {
            let synced = File::options().write(true).open(&journal).and_then(|journal| journal.sync_data());
            synced.map_err(|why| Error::disk(&journal, why))
        }))
    }

    fn close(mut self: Box<Self>) -> Result<()> {
        self.flush()?()?;
        // Closing does this too, but says nothing if it fails.
        self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").map_err(|why| failure(&self.file, why))
    }
}

/// The newest transactions are here until SQLite moves them into the file.
pub(crate) fn journal_of(file: &Path) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

pub(super) fn examine<T>(file: &Path, check: fn(&dyn Pairs) -> Result<T>) -> Result<(Box<dyn Pairs>, T)> {
    let pairs = Sqlite { connection: open_untouched(file)?, file: file.to_owned() };
    let second = open_untouched(file)?;
    let outcome = std::thread::scope(|scope| {
        let structure = scope.spawn(move || check_structure(&second, file));
        let outcome = check(&pairs)?;
        structure.join().expect("the check does not panic").map(|()| outcome)
    })?;
    Ok((Box::new(pairs), outcome))
}

/// Opens it so that no file is made, locked or changed. Nobody may be writing to it.
pub(crate) fn open_untouched(file: &Path) -> Result<Connection> {
    // SQLite takes an empty file for a new database, and deletes its journal.
    match std::fs::metadata(file).map(|it| it.len()) {
        Ok(0) => return Err(Error::damaged(file, "it is empty")),
        Err(why) if why.kind() == std::io::ErrorKind::NotFound => return Err(Error::damaged(file, "it is missing")),
        _ => {}
    }
    let escaped = file.to_string_lossy().replace('%', "%25").replace('?', "%3f").replace('#', "%23");
    let options = match (journal_of(file).exists(), cfg!(windows)) {
        (false, _) => "immutable=1",
        (true, false) => "vfs=unix-none",
        (true, true) => "vfs=win32-none",
    };
    let open = || {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(format!("file:{escaped}?{options}"), flags)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        Ok(connection)
    };
    open().map_err(|why| failure(file, why))
}

pub(crate) fn check_structure(connection: &Connection, file: &Path) -> Result<()> {
    let verdict = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0));
    match verdict.map_err(|why| failure(file, why))?.as_str() {
        "ok" => Ok(()),
        fault => Err(Error::damaged(file, fault.lines().last().unwrap_or(fault))),
    }
}

pub(crate) fn failure(file: &Path, error: rusqlite::Error) -> Error {
    use ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, OutOfMemory, PermissionDenied, ReadOnly, SystemIoFailure};
    match error.sqlite_error_code() {
        Some(CannotOpen | DatabaseBusy | DiskFull | OutOfMemory | PermissionDenied | ReadOnly | SystemIoFailure) => {
            Error::disk(file, error)
        }
        _ => Error::damaged(file, error),
    }
}

fn intact_pair<'a>(row: &'a Row) -> Option<(&'a [u8], &'a [u8])> {
    let key = row.get_ref(0).ok()?.as_blob().ok()?;
    let value = row.get_ref(1).ok()?.as_blob().ok()?;
    (row.get::<_, i32>(2).ok()? == checksum(key, value) as i32).then_some((key, value))
}

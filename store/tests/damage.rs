//! Whatever happens to a store's files, it gives all its data or names the file and leaves it alone.
#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use rand::{Rng, SeedableRng, rngs::StdRng};
use stackchan_store::{Batch, Engine, Error, Log, Store, Table, copy_together, salvage};
use tempfile::TempDir;

const LINES: u64 = 300;
const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/old-data/format-1/gateway-data");

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn files_in(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "lock") {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(files_in(&entry.path()).into_iter().map(|(file, bytes)| (name.join(file), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

fn folder_with(files: &Files) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }
    folder
}

fn dump(store: &Store) -> Vec<(Vec<u8>, Vec<u8>)> {
    store.dump().map(Result::unwrap).collect()
}

fn line(number: u64) -> String {
    format!("line {number} ").repeat(if number.is_multiple_of(50) { 700 } else { 20 })
}

/// Its files as a kill leaves them, and as a clean stop does.
async fn written(engine: Engine) -> [Files; 2] {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open_with(folder.path(), 1, engine).unwrap();
    let log = Log::open(&store, "lines").unwrap();
    for number in 1..=LINES {
        let mut batch = Batch::default();
        log.append(&mut batch, &line(number));
        store.apply(batch).unwrap();
        if number % 20 == 0 {
            store.sync().await.unwrap();
        }
    }
    let killed = files_in(folder.path());
    drop((log, store));
    [killed, files_in(folder.path())]
}

/// Each file cut, emptied, zeroed and removed, and with single bits flipped among its data.
fn damaged(files: &Files, flips: usize) -> Vec<Files> {
    let mut random = StdRng::seed_from_u64(1);
    let mut all = Vec::new();
    for (name, bytes) in files {
        let used = bytes.iter().rposition(|byte| *byte != 0).unwrap_or(0);
        let mut versions = vec![Some(bytes[..used / 2].to_vec()), Some(Vec::new()), Some(vec![0; bytes.len()]), None];
        for _ in 0..if used > 1000 { flips } else { 2 } {
            let mut flipped = bytes.clone();
            flipped[random.random_range(0..=used)] ^= 1 << random.random_range(0..8);
            versions.push(Some(flipped));
        }
        for version in versions {
            let mut files = files.clone();
            match version {
                Some(bytes) => files.insert(name.clone(), bytes),
                None => files.remove(name),
            };
            all.push(files);
        }
    }
    all
}

/// Returns how many were refused.
fn assert_whole_or_refused(files: &Files, engine: Engine) -> usize {
    let flips = std::env::var("DAMAGE_FLIPS").map_or(12, |flips| flips.parse().unwrap());
    let whole = dump(&Store::open_to_read(folder_with(files).path()).unwrap());
    let mut refused = 0;
    for files in damaged(files, flips) {
        let folder = folder_with(&files);
        match Store::open_to_load(folder.path(), engine) {
            Ok(store) => assert!(dump(&store) == whole, "{engine:?} opened, and something is missing"),
            Err(Error::DamagedFile { path, .. }) => {
                assert!(path.starts_with(folder.path()) && files_in(folder.path()) == files, "{path:?}");
                refused += 1;
            }
            Err(other) => panic!("{other}"),
        }
    }
    refused
}

#[tokio::test]
async fn a_damaged_record_is_whole_or_refused() {
    for files in written(Engine::Sqlite).await {
        assert!(assert_whole_or_refused(&files, Engine::Sqlite) > 15);
    }
}

#[tokio::test]
async fn damaged_queues_are_whole_or_refused() {
    let [killed, _] = written(Engine::Sled).await;
    assert!(assert_whole_or_refused(&killed, Engine::Sled) > 15);
}

#[test]
fn a_damaged_folder_of_format_1_is_not_converted() {
    let files = files_in(Path::new(FORMAT_1));
    let db = &files[Path::new("db")];
    let flipped = (1..8).map(|eighth| {
        let mut bytes = db.clone();
        bytes[db.len() * eighth / 9] ^= 4;
        bytes
    });
    for bytes in flipped
        .chain([Vec::new(), vec![0; db.len()]])
        .chain((1..8).map(|eighths| db[..db.len() * eighths / 8].to_vec()))
    {
        let mut files = files.clone();
        files.insert("db".into(), bytes);
        let folder = folder_with(&files);
        let error = Store::open_with(folder.path(), 2, Engine::Sqlite).err().expect("it opened");
        assert!(matches!(&error, Error::DamagedFile { path, .. } if path.ends_with("db")), "{error}");
        assert!(files_in(folder.path()) == files);
    }
}

#[test]
fn a_migration_that_stops_after_any_step_is_finished_at_the_next_start() {
    let old = files_in(Path::new(FORMAT_1));
    let folder = folder_with(&old);
    let whole = dump(&Store::open_to_read(folder.path()).unwrap());
    assert!(files_in(folder.path()) == old, "reading converts nothing");
    drop(Store::open_to_load(folder.path(), Engine::Sqlite).unwrap());
    let new = files_in(folder.path());
    assert!(!new.contains_key(Path::new("db")));

    let of_new = |name: &str| Some(new[Path::new(name)].clone());
    let record = &new[Path::new("record.sqlite3")];
    let steps = [
        vec![("scratch/db", Some(b"half a copy".to_vec()))],
        vec![("draft/record.sqlite3", Some(record[..record.len() / 2].to_vec()))],
        vec![("draft/record.sqlite3", of_new("record.sqlite3")), ("draft/seal", Some(Vec::new()))],
        vec![("draft/seal", None), ("seal", of_new("seal"))],
        vec![("draft/record.sqlite3", None), ("record.sqlite3", of_new("record.sqlite3"))],
        vec![("conf", Some(Vec::new()))],
        vec![("conf", of_new("conf")), ("db", None)],
    ];
    let mut files = old;
    for step in steps {
        for (name, bytes) in step {
            match bytes {
                Some(bytes) => files.insert(name.into(), bytes),
                None => files.remove(Path::new(name)),
            };
        }
        let folder = folder_with(&files);
        assert!(dump(&Store::open_to_read(folder.path()).unwrap()) == whole);
        assert!(dump(&Store::open_to_load(folder.path(), Engine::Sqlite).unwrap()) == whole);
        assert!(files_in(folder.path()).keys().eq(new.keys()));
    }
}

#[tokio::test]
async fn salvage_keeps_what_is_around_the_damage() {
    let [killed, stopped] = written(Engine::Sqlite).await;
    let [queues, _] = written(Engine::Sled).await;
    let lines_left = |files: &Files, name: &str, damage: fn(&mut Vec<u8>)| {
        let mut files = files.clone();
        damage(files.get_mut(Path::new(name)).unwrap());
        let old = folder_with(&files);
        let new = tempfile::tempdir().unwrap();
        let salvaged = salvage(old.path(), new.path(), Engine::Sqlite).unwrap();
        assert!(files_in(old.path()) == files);
        let store = Store::open_with(new.path(), 1, Engine::Sqlite).unwrap();
        let log = Log::<String>::open(&store, "lines").unwrap();
        let entries = log.read(0, usize::MAX).unwrap();
        assert!(entries.iter().all(|(number, text)| *text == line(*number)));
        assert_eq!(entries.last().map_or(log.last(), |(number, _)| *number), log.last());
        assert!(!salvaged.is_whole || entries.len() as u64 == LINES);
        entries.len() as u64
    };
    let flip = |bytes: &mut Vec<u8>| {
        let at = bytes.windows(9).rposition(|window| window == b"line 222 ").unwrap();
        bytes[at] ^= 1;
    };
    assert_eq!(lines_left(&stopped, "record.sqlite3", flip), LINES - 1);
    assert_eq!(lines_left(&stopped, "record.sqlite3", |bytes| bytes[..4096].fill(0)), LINES);
    assert!(lines_left(&stopped, "record.sqlite3", |bytes| bytes.truncate(bytes.len() / 2)) > LINES / 3);
    assert_eq!(lines_left(&killed, "seal", Vec::clear), LINES);
    assert_eq!(lines_left(&killed, "record.sqlite3-wal", |bytes| bytes[..32].fill(0)), LINES);
    assert!(lines_left(&queues, "queues/db", flip) >= 200);
}

#[tokio::test]
async fn what_is_erased_leaves_the_files_also_after_a_kill() {
    for engine in [Engine::Sled, Engine::Sqlite] {
        let [files, _] = written(engine).await;
        let holds = |folder: &Path, text: &str| {
            files_in(folder).values().any(|bytes| bytes.windows(text.len()).any(|window| window == text.as_bytes()))
        };
        let folder = folder_with(&files);
        let store = Store::open_with(folder.path(), 1, engine).unwrap();
        let mut batch = Batch::erasing();
        Log::<String>::open(&store, "lines").unwrap().trim(&mut batch, LINES - 1);
        store.commit(batch).await.unwrap();
        drop(store);
        Store::open_with(folder.path(), 1, engine).unwrap().scrub().unwrap();
        assert!(!holds(folder.path(), "line 7 ") && !holds(folder.path(), "line 250 "), "{engine:?}");
        assert!(holds(folder.path(), &format!("line {LINES} ")));
    }
}

#[test]
fn stores_that_are_in_use_are_copied_as_of_one_moment() {
    let folder = tempfile::tempdir().unwrap();
    let open = |name: &str, engine| Store::open_with(&folder.path().join(name), 1, engine).unwrap();
    let stores =
        [(open("a", Engine::Sqlite), folder.path().join("a2")), (open("b", Engine::Sled), folder.path().join("b2"))];
    std::thread::scope(|scope| {
        let mut copying = None;
        for number in 1u64.. {
            for (store, _) in &stores {
                let mut batch = Batch::default();
                Table::new(store, "count").put(&mut batch, "it", &number);
                store.apply(batch).unwrap();
            }
            if copying.get_or_insert_with(|| scope.spawn(|| copy_together(&stores).unwrap())).is_finished() {
                break;
            }
        }
    });
    let count = |name: &str| {
        Table::<u64>::new(&Store::open_to_read(&folder.path().join(name)).unwrap(), "count").get("it").unwrap().unwrap()
    };
    assert!([0, 1].contains(&(count("a2") - count("b2"))));
}

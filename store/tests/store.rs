//! A store, used through its public API.

#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

use stackchan_store::{Batch, Error, Log, Outbox, Store, Table};

#[tokio::test]
async fn a_batch_is_whole_after_reopening_and_numbers_are_never_reused() {
    let folder = tempfile::tempdir().unwrap();
    {
        let store = Store::open(folder.path(), 1).unwrap();
        let log = Log::open(&store, "log").unwrap();
        let mut batch = Batch::default();
        ["a", "b"].map(String::from).iter().for_each(|value| log.append(&mut batch, value));
        log.trim(&mut batch, 99);
        Table::new(&store, "t").put(&mut batch, "ab", &"x".repeat(600_000));
        Table::new(&store, "ta").put(&mut batch, "b", &"other".to_owned());
        store.commit(batch).await.unwrap();
    }
    let store = Store::open(folder.path(), 1).unwrap();
    let log = Log::open(&store, "log").unwrap();
    let mut batch = Batch::default();
    log.append(&mut batch, &"c".to_owned());
    store.apply(batch).unwrap();
    assert_eq!(log.read(0, 10).unwrap(), [(3, "c".to_owned())]);
    assert_eq!(Table::new(&store, "t").all().unwrap(), [("ab".to_owned(), "x".repeat(600_000))]);
}

#[tokio::test]
async fn an_outbox_adds_to_an_age_and_forgets_it_across_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    {
        let store = Store::open(folder.path(), 1).unwrap();
        let outbox = Outbox::open(&store, "out").unwrap();
        let mut batch = Batch::default();
        outbox.push(&mut batch, 7, Some(500));
        let (first, ()) = tokio::join!(outbox.first(), async { store.commit(batch).await.unwrap() });
        assert!(first.unwrap().age_ms >= Some(500));
    }
    let store = Store::open(folder.path(), 1).unwrap();
    let first = Outbox::<u8>::open(&store, "out").unwrap().first().await.unwrap();
    assert_eq!((first.message, first.age_ms), (7, None));
}

#[test]
fn a_store_in_use_or_of_a_newer_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path(), 2).unwrap();
    assert!(matches!(Store::open(folder.path(), 2), Err(Error::InUse(_))));
    drop(store);
    assert!(matches!(Store::open(folder.path(), 1), Err(Error::NewerFormat { found: 2, known: 1, .. })));
}

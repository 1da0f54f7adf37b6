//! A folder whose files have been cut, emptied or changed.

use std::path::Path;

use serde_json::json;

use crate::{
    in_the_room::DESK,
    rig::{Device, Venue, bytes_under, files_under, hello, tool},
};

const LINES: usize = 150;
const RECORD: &str = "gateway-data/record.sqlite3";
const SERVE: [&str; 4] = ["serve", "--listen", "127.0.0.1:0", "--no-mdns"];

/// Stopped, with a pairing and all its lines in the one file.
async fn venue_with_a_record() -> Venue {
    let mut venue = Venue::configured("[gateway]\nlisten = '127.0.0.1:0'", DESK).await;
    drop(Device::joined(&venue.url(), &hello("midori")).await);
    for number in 0..LINES {
        venue.operate(json!({"command": "control", "action": "say", "text": format!("line {number}")})).await;
    }
    venue.stop().await;
    venue
}

async fn copy_of(from: &str) -> Venue {
    let copy = Venue::new();
    tool("cp", &["-r", &format!("{from}/."), copy.dir()], "").await.ok();
    copy
}

fn change(file: &Path, how: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = std::fs::read(file).unwrap();
    how(&mut bytes);
    std::fs::write(file, bytes).unwrap();
}

/// `serve` and `doctor` name the file, and neither changes it.
async fn assert_refused(venue: &Venue, file: &str) {
    let file = venue.path().join(file);
    let before = std::fs::read(&file).unwrap();
    let name = file.display().to_string();
    venue.run(&SERVE).await.fails_with(&name);
    let report = venue.run(&["doctor"]).await;
    let failure = report.stdout.lines().find(|line| line.starts_with("FAIL") && line.contains(&name));
    assert!(!report.is_ok && failure.is_some_and(|line| line.contains("salvage")), "{}", report.stdout);
    assert!(std::fs::read(file).unwrap() == before);
}

#[tokio::test]
async fn a_record_that_is_cut_emptied_or_zeroed_is_refused_and_left_as_it_is() {
    let whole = venue_with_a_record().await;
    assert!(whole.run(&["doctor"]).await.ok().contains("gateway-data is whole"));
    let faults: [fn(&mut Vec<u8>); 3] = [|it| it.truncate(it.len() / 2), Vec::clear, |it| it.fill(0)];
    for fault in faults {
        let venue = copy_of(whole.dir()).await;
        change(&venue.path().join(RECORD), fault);
        assert_refused(&venue, RECORD).await;
        venue.run(&["log"]).await.fails_with("is damaged");
        venue.run(&["export", &format!("{}/backup", venue.dir())]).await.fails_with("is damaged");
    }
}

#[tokio::test]
async fn salvage_makes_a_folder_that_runs_and_says_what_it_holds() {
    let old = venue_with_a_record().await;
    let mut new = Venue::new();
    change(&old.path().join(RECORD), |it| {
        let page = it.len() / 4096 / 2 * 4096;
        it[page..page + 4096].fill(0);
    });
    let before = files_under(old.path());
    old.run(&["salvage", old.dir()]).await.fails_with("is not empty");
    let report = old.run(&["salvage", new.dir()]).await.ok();
    assert!(files_under(old.path()) == before);

    new.start(&["serve"]).await;
    let lines = new.lines().await.len();
    assert!(lines > LINES * 3 / 4 && report.contains(&format!("They hold {lines} lines")), "{lines}: {report}");
    assert!(report.contains("values could be read") && new.read("band.yml") == DESK);
    new.says("and on it goes").await;
    new.run(&["doctor"]).await.ok();
}

#[tokio::test]
async fn doctor_finds_damage_under_a_venue_that_runs() {
    let mut venue = venue_with_a_record().await;
    venue.restart().await;
    assert!(venue.run(&["doctor"]).await.ok().contains("gateway-data is whole"));
    let length = bytes_under(&venue.path().join("gateway-data"));
    std::fs::File::options().write(true).open(venue.path().join(RECORD)).unwrap().set_len(length / 4).unwrap();
    let report = venue.run(&["doctor"]).await;
    assert!(!report.is_ok && report.stdout.contains("record.sqlite3 is damaged"), "{}", report.stdout);
}

#[tokio::test]
async fn damage_to_a_folder_of_format_1_or_to_its_keys_is_refused_too() {
    let keys = "keys/3bf772553cd31a592a8914420ee6d851/matrix-sdk-crypto.sqlite3";
    for file in ["gateway-data/db", "appservice-data/db", keys] {
        let venue = copy_of("tests/old-data/format-1").await;
        venue.edit("config.toml", "listen = \"127.0.0.1:23839", "listen = \"127.0.0.1:0");
        change(&venue.path().join(file), Vec::clear);
        assert_refused(&venue, file).await;
    }
}

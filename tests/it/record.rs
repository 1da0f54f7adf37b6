//! Reading, searching and copying the record, and what a folder remembers.

use serde_json::Value;

use crate::{
    in_the_room::DESK,
    rig::{Site, Venue, files_under, tool, until},
};

#[tokio::test]
async fn log_searches_by_text_speaker_and_date_whether_or_not_the_venue_runs() {
    let mut venue = Venue::hosting(DESK).await;
    for (name, text) in [("Hana", "ラーメンが好き"), ("Ken", "Green TEA, please"), ("Hana", "tea for me too")] {
        venue.run(&["talk", "say", text, "--name", name]).await.ok();
    }
    let times: Vec<_> = venue.log().await.iter().map(|line| line["time"].as_str().unwrap().to_owned()).collect();
    for is_running in [true, false] {
        if !is_running {
            venue.kill().await;
        }
        let found = async |search: &[&str]| {
            let printed = venue.run(&[&["log", "--json"], search].concat()).await.ok();
            let texts = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["content"].take());
            Value::from_iter(texts).to_string()
        };
        assert_eq!(found(&["--text", "ｔｅａ"]).await, r#"["Green TEA, please","tea for me too"]"#);
        assert_eq!(found(&["--text", "らーめん"]).await, r#"["ラーメンが好き"]"#);
        assert_eq!(found(&["--text", "tea", "--speaker", "hana"]).await, r#"["tea for me too"]"#);
        assert_eq!(found(&["--since", &times[1], "--until", &times[2]]).await, r#"["Green TEA, please"]"#);
        assert_eq!(found(&["--date", "2020/1/1"]).await, "[]");
    }
    venue.run(&["log", "--date", "5/3"]).await.fails_with("write it as 2026-05-31");
}

#[tokio::test]
async fn log_and_export_read_a_copy_that_was_taken_after_a_kill_and_change_nothing_in_it() {
    let mut venue = Venue::hosting(DESK).await;
    let elsewhere = Venue::new();
    venue.says("kept").await;
    venue.kill().await;
    tool("chmod", &["-R", "a-w", venue.dir()], "").await.ok();
    let before = files_under(venue.path());
    assert_eq!(venue.lines().await, ["kept"]);
    venue.run(&["export", &format!("{}/backup", elsewhere.dir())]).await.ok();
    assert!(files_under(venue.path()) == before);
    tool("chmod", &["-R", "u+w", venue.dir()], "").await.ok();
}

#[tokio::test]
async fn an_export_of_a_running_venue_has_all_that_was_said_and_its_copy_is_heard_in_the_room() {
    let mut site = Site::start().await;
    let guest = site.open("band: lobby\nlimits: {robot_turns: 100000}").await;
    let robots = [site.venue.robot("a").await, site.venue.robot("b").await];
    robots[0].hears("b", 2).await;
    let said = site.venue.lines().await;
    let elsewhere = Venue::new();
    let mut copy = Venue::new();
    let file = format!("{}/backup", elsewhere.dir());
    site.venue.run(&["export", &file]).await.ok();
    until("the snapshot to go", async || !site.venue.path().join("snapshots").exists()).await;
    robots[0].hears("b", 3).await;
    drop(robots);
    site.venue.says("the original went on").await;
    guest.reads("the original went on").await;
    site.venue.kill().await;

    copy.run(&["import", &file]).await.ok();
    copy.start(&["serve"]).await;
    assert_eq!(copy.lines().await[..said.len()], said);
    copy.says("from the copy").await;
    guest.reads("from the copy").await;
}

#[tokio::test]
async fn a_restored_booth_remembers_its_charter_and_that_it_is_paused() {
    let mut booth = Venue::new();
    let elsewhere = Venue::new();
    let mut restored = Venue::new();
    booth.start(&["serve", "--charter", &elsewhere.write("booth.yml", "band: booth\ntopics: [tea]")]).await;
    booth.robot("a").await;
    booth.run(&["talk", "pause"]).await.ok();
    let file = format!("{}/backup", elsewhere.dir());
    booth.run(&["export", &file]).await.ok();
    booth.kill().await;
    std::fs::remove_file(elsewhere.path().join("booth.yml")).unwrap();

    restored.run(&["import", &file]).await.ok();
    restored.start(&["serve"]).await;
    restored.process().prints("running booth, as this folder last did").await;
    let talks = restored.status().await["conversations"].take();
    assert_eq!(
        (talks.as_array().unwrap().len(), &talks[0]["id"], &talks[0]["phase"]),
        (1, &"booth".into(), &"paused".into())
    );

    // A file that is still there stays in force.
    elsewhere.write("booth.yml", "band: booth\nmembers: [{name: guide}]");
    restored.restart().await;
    restored.becomes("/conversations/0/seats/0/name", "guide").await;
    restored.start(&["serve", "--lobby"]).await;
    restored.start(&["serve"]).await;
    assert_eq!(restored.status().await["conversations"][0]["id"], "lobby");
}

#[tokio::test]
async fn a_copy_of_a_running_venue_s_folder_is_not_taken_for_the_original() {
    let venue = Venue::hosting(DESK).await;
    let copy = Venue::new();
    venue.says("in both").await;
    tool("cp", &["-r", &format!("{}/.", venue.dir()), copy.dir()], "").await.ok();
    venue.says("later").await;
    assert_eq!(copy.lines().await, ["in both"]);
    copy.run(&["delete", "--from", "Operator"]).await.fails_with("if this is a copy");
    assert_eq!(venue.lines().await, ["in both", "later"]);
}

//! Factory robots, as the independent PyPI client `xiaozhi-sdk` plays them, with real synthesisers.

use serde_json::{Value, json};

use crate::rig::{FactoryRobot, Python, Venue, http, run};

const QUIET: &str = "band: lobby\nlimits: {robot_turns: 0}";

async fn sdk_robot(venue: &Venue, digit: u8) -> Python {
    let url = format!("http://127.0.0.1:{}/xiaozhi/ota/", venue.port);
    let mut robot = Python::start("xiaozhi_client.py", &[&url, &format!("aa:bb:cc:00:00:0{digit}")]);
    robot.next("/connected").await;
    venue.lists(&format!("pending    m5-00000{digit}")).await;
    robot
}

/// The caption, and the sound that libopus made of the packets. No tool but the head's may be called on the way.
async fn next_line(robot: &mut Python) -> (String, Value, usize) {
    let mut caption = String::new();
    let mut head_moves = 0;
    loop {
        let seen = robot.json().await;
        if seen["message"]["state"] == "sentence_start" {
            caption = seen["message"]["text"].as_str().unwrap().to_owned();
        } else if !seen["tool"].is_null() {
            assert_eq!(seen["tool"], "self.robot.set_head_angles");
            head_moves += 1;
        } else if !seen["audio"].is_null() {
            return (caption, seen["audio"].clone(), head_moves);
        }
    }
}

#[tokio::test]
async fn two_that_are_approved_talk_at_once_in_japanese_with_nothing_configured() {
    let mut venue = Venue::new();
    venue.start(&["serve"]).await;
    let mut first = sdk_robot(&venue, 1).await;
    let mut second = sdk_robot(&venue, 2).await;
    venue.run(&["robots", "approve", "m5-000001", "--name", "みどり"]).await.ok();
    venue.lists("connected  m5-000001  みどり  (ghost scripted)").await;
    venue.run(&["robots", "approve", "m5-000002"]).await.ok();
    for (robot, name) in [(&mut first, "みどり"), (&mut second, "スタックチャン102")] {
        let (caption, sound, _) = next_line(robot).await;
        assert!(caption.contains(name), "{caption}");
        assert!(
            (0.5..6.0).contains(&sound["seconds"].as_f64().unwrap()) && sound["rms"].as_f64().unwrap() > 0.03,
            "{sound}"
        );
    }
    assert_eq!(venue.status().await["offer"]["voices"], json!(["open-jtalk", "espeak-ng"]));
}

#[tokio::test]
async fn a_test_makes_one_speak_and_nod_in_english_too_and_leaves_no_record() {
    let venue = Venue::hosting(QUIET).await;
    let mut robot = sdk_robot(&venue, 1).await;
    venue.run(&["robots", "test", "m5-000001"]).await.fails_with("robots approve");
    venue.run(&["robots", "approve", "m5-000001"]).await.ok();
    venue.run(&["robots", "rename", "m5-000001", "Max"]).await.ok();
    venue.run(&["robots", "add", "--name", "Max"]).await.fails_with("m5-000001 has the name Max");
    venue.run(&["robots", "test", "Max"]).await.ok();
    let (caption, sound, head_moves) = next_line(&mut robot).await;
    assert_eq!((caption.as_str(), head_moves), ("Hello, this is Max.", 4));
    assert!(sound["rms"].as_f64().unwrap() > 0.03, "{sound}");
    assert!(venue.lines().await.is_empty());
    venue.run(&["robots", "set", "Max", "--voice", "siri"]).await.fails_with("this venue has: open-jtalk, espeak-ng");
    venue.run(&["robots", "set", "Max", "--listening", "on"]).await.fails_with("[transcription]");
}

#[tokio::test]
async fn one_keeps_its_seat_and_name_through_a_tap_and_a_restart_until_it_is_revoked() {
    let mut venue = Venue::hosting("band: desk\nlimits: {robot_turns: 0}\nmembers: [{name: 受付}]").await;
    let robot = FactoryRobot::approved(&venue, 1, &["--name", "受付"]).await;
    venue.becomes("/conversations/0/agents/0/seat", "受付").await;
    drop(robot);
    venue.lists("offline    m5-000001  受付").await;
    FactoryRobot::connect(&venue, 1, "another-uuid").await.gets_hung_up_on().await;
    assert_eq!(venue.status().await["conversations"][0]["agents"][0]["seat"], "受付");

    venue.restart().await;
    let robot = FactoryRobot::connect(&venue, 1, "its-uuid").await;
    venue.lists("connected  m5-000001  受付  (ghost scripted)").await;
    venue.says("こんにちは").await;
    assert!(robot.says("運営さん").await > 10);
    venue.run(&["robots", "revoke", "受付"]).await.ok();
    robot.gets_hung_up_on().await;
    let _again = FactoryRobot::connect(&venue, 1, "its-uuid").await;
    venue.lists("pending    m5-000001  スタックチャン101").await;
}

#[tokio::test]
async fn the_boot_check_names_this_gateway_with_its_port_and_nothing_that_would_reflash() {
    let venue = Venue::hosting(QUIET).await;
    let request = http().post(format!("http://127.0.0.1:{}/xiaozhi/ota", venue.port)).header("Host", "192.0.2.7");
    let reply: Value = request.json(&json!({"version": 2})).send().await.unwrap().json().await.unwrap();
    assert_eq!(
        reply["websocket"],
        json!({"url": format!("ws://192.0.2.7:{}/xiaozhi/v1/", venue.port), "token": "", "version": 1})
    );
    assert_eq!(reply.as_object().unwrap().keys().filter(|key| *key != "server_time").count(), 1);
}

#[tokio::test]
async fn ota_url_changes_that_one_setting_of_an_image_from_espressif_s_generator_and_takes_it_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let read = async |name: &str| {
        serde_json::from_str::<Value>(&Python::run("nvs.py", &["read", &path(name)], "").await).unwrap()
    };
    for (name, options) in
        [("plain", &[][..]), ("moved", &["--ota-url", "http://example.org/ota/"]), ("full", &["--crowded"])]
    {
        let backup = path(name);
        let changed = format!("{name}-changed");
        let cleared = format!("{name}-cleared");
        Python::run("nvs.py", &[&["make", &backup], options].concat(), "").await;
        let bytes = std::fs::read(&backup).unwrap();
        let mut expected = read(name).await;
        let told = run(&["ota-url", &backup, "--set", "192.0.2.7", "--out", &path(&changed)]).await.ok();
        assert!(told.contains(&format!("write-flash 0x9000 {backup}")) && !told.contains("correct horse"), "{told}");
        expected["wifi"]["ota_url"] = "http://192.0.2.7:8780/xiaozhi/ota/".into();
        assert_eq!((read(&changed).await, std::fs::read(&backup).unwrap()), (expected.clone(), bytes));

        run(&["ota-url", &path(&changed), "--clear", "--out", &path(&cleared)]).await.ok();
        expected["wifi"].as_object_mut().unwrap().remove("ota_url");
        assert_eq!(read(&cleared).await, expected);
    }
    let set = async |image: &str, address: &str, out: &str| {
        run(&["ota-url", &path(image), "--set", address, "--out", &path(out)]).await
    };
    set("plain", "192.0.2.7", "plain").await.fails_with("may be a backup");
    set("plain", "localhost", "new").await.fails_with("a robot cannot reach that");
    set("plain", "192.0.2", "new").await.fails_with("such as 192.168.1.10");
    for (bytes, cause) in [
        (vec![0xff; 0x4000], "empty"),
        ((0..0x4000).map(|at| (at * 7) as u8).collect(), "encrypted"),
        (vec![0; 99], "99 bytes"),
    ] {
        std::fs::write(path("wrong"), bytes).unwrap();
        set("wrong", "192.0.2.7", "new").await.fails_with(cause);
    }
    assert!(!folder.path().join("new").exists());
}

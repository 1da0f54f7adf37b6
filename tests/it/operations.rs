//! What an operator relies on: doctor, health, metrics, logs, stopping, tokens, caps, retention and backups.

use serde_json::{Value, json};

use crate::{
    in_the_room::DESK,
    rig::{Device, JOIN_CODE, Process, Site, Venue, hello, http, run, until},
};

#[tokio::test]
async fn doctor_names_the_hop_that_is_broken_and_its_fix() {
    let mut site = Site::prepare().await;
    site.venue.edit(
        "config.toml",
        "# listen = \"0.0.0.0:8780\"",
        &format!("listen = \"127.0.0.1:{}\"", site.venue.port),
    );
    let finds = async |venue: &Venue, hop: &str, fix: &str| {
        let report = venue.run(&["doctor"]).await;
        let failure = report.stdout.lines().find(|line| line.starts_with("FAIL")).unwrap_or_default();
        assert!(!report.is_ok && failure.contains(hop) && failure.contains(fix), "{}", report.stdout);
    };
    finds(&site.venue, "bridge → homeserver", "start it").await;
    site.synapse.start().await.unwrap();
    assert!(site.venue.run(&["doctor"]).await.ok().contains("ok    homeserver → appservice"));

    let hs_token = site.token("hs_token");
    let port = format!(":{}\"", site.appservice_port);
    let mistakes = [
        ("config.toml", "# mdns", "mnds", "configuration", "mnds"),
        ("config.toml", "# charters", "charters", "charter", "band.yml"),
        ("registration.yaml", "rate_limited: false", "", "registration", "set rate_limited: false"),
        ("registration.yaml", &hs_token, "another-token-altogether", "homeserver → appservice", "hs_token"),
        ("config.toml", &port, ":0\"", "homeserver → appservice", "appservice.listen"),
    ];
    for (file, right, wrong, hop, fix) in mistakes {
        let original = site.venue.read(file);
        site.venue.edit(file, right, wrong);
        finds(&site.venue, hop, fix).await;
        site.venue.write(file, &original);
    }

    let mut guest = site.open(DESK).await;
    site.venue.process().prints("reach each other").await;
    let report = site.venue.run(&["doctor"]).await.ok();
    assert!(report.contains("ok    room of lobby") && !report.contains(&hs_token), "{report}");
    let closed = guest.makes_room(json!({"preset": "private_chat"})).await;
    site.venue.run(&["follow", &closed]).await.ok();
    site.venue.process().prints("not yet in").await;
    finds(&site.venue, &closed, "stackchan-bridge invite").await;
    site.venue.run(&["unfollow", &closed]).await.ok();

    // Started without its flags, it keeps its name, and points to the room that it has left unattended.
    site.venue.start(&["serve", "--charter", &site.venue.write("other.yml", "band: other")]).await;
    site.venue.reports("/link/dormantRooms/lobby").await;
    assert_eq!(site.venue.status().await["venue"], "tokyo");
    finds(&site.venue, "room of lobby", "unfollow lobby").await;
    guest.join(&site.lobby_of("tokyo")).await;
    guest.say("anyone?", &[]).await;
    guest.reads("is not connected").await;
    site.venue.run(&["unfollow", "lobby"]).await.ok();
    until("all to be in order", async || site.venue.run(&["doctor"]).await.is_ok).await;

    let link = site.venue.run(&["venue", "add", "osaka"]).await.ok();
    let remote = Venue::new();
    remote.write("config.toml", &format!("[gateway]\nlisten = '127.0.0.1:{}'\nlink = '{}'", remote.port, link.trim()));
    until("the link's port", async || remote.run(&["doctor"]).await.is_ok).await;
    site.venue.run(&["venue", "revoke", "osaka"]).await.ok();
    finds(&remote, "gateway → appservice", "venue add").await;
}

#[cfg(unix)]
#[tokio::test]
async fn logs_are_json_with_no_secret_metrics_count_and_a_stop_is_clean() {
    let mut site = Site::start().await;
    site.venue.edit("config.toml", "# level = \"info\"", "level = \"debug\"\nformat = \"json\"");
    let proxy = site.proxy().await;
    let guest = site.open(DESK).await;
    let _midori = site.venue.robot("midori").await;
    guest.asks("private words", &[]).await;
    let mut wrong = hello("b");
    wrong["joinCode"] = "guessed".into();
    Device::greeting(&site.venue.url(), &wrong).await.is_thrown_out("wrongJoinCode").await;

    let expected = [
        ("stackchan_lines_total{kind=\"person\"}", 1.0),
        ("stackchan_lines_total{kind=\"agent\"}", 1.0),
        ("stackchan_devices{state=\"connected\"}", 1.0),
        ("stackchan_device_errors_total{code=\"wrongJoinCode\"}", 1.0),
        ("stackchan_matrix_up", 1.0),
        ("stackchan_matrix_rooms", 1.0),
    ];
    for (name, value) in expected {
        assert_eq!(site.venue.metric(name).await, value, "{name}");
    }
    for port in [site.venue.port, site.appservice_port] {
        for path in ["health/live", "health/ready", "metrics"] {
            let answer = http().get(format!("http://127.0.0.1:{port}/{path}")).send().await.unwrap();
            let text = answer.error_for_status().unwrap().text().await.unwrap();
            assert!(["midori", "lobby", "tokyo", "guest"].iter().all(|name| !text.contains(name)), "{text}");
        }
    }
    let contact: Value = serde_json::from_str(&site.venue.read("gateway.json")).unwrap();
    assert_eq!(site.venue.run(&["robots", "code"]).await.ok().trim(), JOIN_CODE);

    // A line that is still on its way when the stop comes gets there.
    let (mut socket, _) = tokio_tungstenite::connect_async(site.venue.url()).await.unwrap();
    proxy.on("last words", crate::rig::Fate::Hold);
    site.venue.says("last words").await;
    site.venue.says("and the very last").await;
    proxy.has_struck(1).await;
    let closing = async {
        let frame = futures_util::StreamExt::next(&mut socket).await;
        proxy.heal();
        frame
    };
    let (stopped, frame) = tokio::join!(site.venue.stop(), closing);
    assert!(format!("{frame:?}").contains("Away"), "{frame:?}");
    // The robot may have had time to answer either.
    let people_s: Vec<_> = guest.lines().await.into_iter().filter(|line| !line.starts_with("midori")).collect();
    assert_eq!(people_s, ["private words", "last words", "and the very last"]);
    assert!(!site.venue.path().join("gateway.json").exists());

    let output = stopped.output();
    let entries: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).expect(line)).collect();
    assert!(entries.iter().all(|entry| entry["timestamp"].is_string() && entry["level"].is_string()));
    assert_eq!(entries.last().unwrap()["message"], "stopped");
    let tokens = [site.token("as_token"), site.token("hs_token"), contact["token"].as_str().unwrap().to_owned()];
    for secret in tokens.iter().map(String::as_str).chain([JOIN_CODE, "secret-of", "guessed", "private words"]) {
        assert!(!output.contains(secret), "{secret}");
    }
}

#[tokio::test]
async fn a_running_appservice_takes_on_venues_holds_them_to_their_caps_and_drops_them() {
    let site = Site::start().await;
    let _appservice = Process::start(&["appservice", "--dir", site.venue.dir()], &[]);
    let venue = site.add_venue("kyoto", &[]).await;
    let mut guest = site.person("guest").await;
    let room = venue.reports("/conversations/0/room/id").await;
    venue.run(&["invite", &guest.id]).await.ok();
    guest.join(&room).await;

    let capped = site.venue.run(&["venue", "cap", "kyoto", "--puppets", "1", "--rooms", "1"]).await.ok();
    assert_eq!(capped, "kyoto may have 1 puppets and 1 rooms.\n");
    let _devices = (Device::joined(&venue.url(), &hello("a")).await, Device::joined(&venue.url(), &hello("b")).await);
    assert!(venue.reports("/conversations/0/room/problem").await.contains("all its 1 puppets"));
    guest.sees_member(&site.user("kyoto_a"), "join").await;
    assert!(guest.state("m.room.member", &site.user("kyoto_b")).await.is_null());

    let other = guest.makes_room(json!({"preset": "public_chat"})).await;
    venue.run(&["follow", &other]).await.ok();
    venue.process().prints("all its 1 rooms").await;
    assert!(guest.state("m.room.member", &site.user("kyoto")).await.is_null());
    site.venue.run(&["venue", "cap", "kyoto", "--rooms", "2"]).await.ok();
    guest.sees_member(&site.user("kyoto"), "join").await;

    site.venue.run(&["venue", "revoke", "kyoto"]).await.ok();
    venue.process().prints("its token is unknown").await;
    site.venue.run(&["venue", "revoke", "kyoto"]).await.fails_with("no venue kyoto");
}

#[tokio::test]
async fn retention_forgets_old_lines_and_keeps_the_rest() {
    let mut venue = Venue::hosting(DESK).await;
    venue.says("old").await;
    venue.write("config.toml", "[gateway]\nretention = '1h'");
    venue.restart().await;
    venue.says("new").await;
    assert_eq!(venue.lines().await, ["old", "new"]);
    venue.write("config.toml", "[gateway]\nretention = '1s'");
    venue.restart().await;
    venue.says("newest").await;
    until("the record to empty", async || venue.lines().await.is_empty()).await;
    venue.robot("midori").await;
}

#[tokio::test]
async fn an_export_moves_a_venue_whole_and_a_damaged_one_imports_nothing() {
    let mut site = Site::start().await;
    let charter = site.venue.write("band.yml", &format!("{DESK}\nmatrix: {{encrypted: true}}"));
    site.venue.start(&["serve", "--charter", &charter]).await;
    let room = site.venue.reports("/conversations/0/room/id").await;
    let mut alice = crate::rig::JsPerson::register(&site, "alice").await;
    site.venue.run(&["invite", &alice.id]).await.ok();
    alice.joins(&room).await;
    let midori = site.venue.robot("midori").await;
    let device = alice.signed_devices_of(&site.user("home")).await;
    crate::encrypted::ask(&mut alice, "引っ越しの前").await;
    drop(midori);
    site.venue.kill().await;

    let elsewhere = Venue::new();
    let mut moved = Venue::new();
    let archive = format!("{}/backup.jsonl", elsewhere.dir());
    site.venue.run(&["export", &archive]).await.ok();
    site.venue.run(&["export", &archive]).await.fails_with("exists already");
    site.venue.run(&["import", &archive]).await.fails_with("is not empty");
    let whole = elsewhere.read("backup.jsonl");
    let damaged = [
        (whole[..whole.rfind("{\"kind\":\"end").unwrap()].to_owned(), "cut short"),
        (whole.replacen("band.yml", "band.yaml", 1), "has been changed"),
        (whole.replacen("band.yml", "../band.yml", 1), "outside the folder"),
        (whole.replacen("\"format\":1", "\"format\":99", 1), "a newer version"),
        ("band: lobby".to_owned(), "not a file that `export` wrote"),
    ];
    for (text, why) in damaged {
        moved.run(&["import", &elsewhere.write("damaged", &text)]).await.fails_with(why);
        assert_eq!(std::fs::read_dir(moved.path()).unwrap().count(), 0);
    }
    moved.run(&["import", &elsewhere.write("windows", &whole.replace('\n', "\r\n"))]).await.ok();
    assert_eq!(moved.log().await, site.venue.log().await);

    moved.start(&["serve", "--charter", &format!("{}/band.yml", moved.dir())]).await;
    let mut impostor = hello("midori");
    impostor["secret"] = "another".into();
    Device::greeting(&moved.url(), &impostor).await.is_thrown_out("wrongSecret").await;
    let _midori = moved.robot("midori").await;
    moved.says("引っ越しの後").await;
    alice.sees("a line from the new place", |event| event["content"]["body"] == "引っ越しの後").await;
    alice.say("読める？").await;
    moved.records("読める？").await;
    assert_eq!(alice.signed_devices_of(&site.user("home")).await, device);
}

#[cfg(unix)]
#[tokio::test]
async fn the_completion_script_completes_in_bash() {
    let script = run(&["completions", "bash"]).await.ok();
    let trial = "COMP_WORDS=(stackchan-bridge venue re); COMP_CWORD=2; $(complete -p stackchan-bridge | grep -o '_stack[^ ]*') stackchan-bridge re venue; echo $COMPREPLY";
    let folder = Venue::new();
    let output =
        tokio::process::Command::new("bash").arg(folder.write("trial", &(script + trial))).output().await.unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), "revoke", "{}", String::from_utf8_lossy(&output.stderr));
}

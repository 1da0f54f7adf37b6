//! Cards, the QR code, and mDNS against PyPI `zeroconf` between two network namespaces.

use serde_json::{Value, json};

use crate::rig::{Device, JOIN_CODE, Process, Python, Venue, binary, eventually, hello, http, run, tool};

#[tokio::test]
async fn the_qr_code_leads_to_the_venue_s_card_and_agents_cards_show_only_what_is_public() {
    let venue = Venue::hosting("band: lobby").await;
    let scanned = Python::run("read_qr.py", &[], &venue.run(&["robots", "qr"]).await.ok()).await;
    assert!(scanned.trim().ends_with(&format!("#joinCode={JOIN_CODE}")), "{scanned}");
    let card: Value = http().get(scanned.trim()).send().await.unwrap().json().await.unwrap();
    assert_eq!(card["supportedTransports"], json!([{"kind": "gateway", "url": venue.url()}]));
    assert!(!card.to_string().contains(JOIN_CODE));

    let mut greeting = hello("みどり");
    let mut waiting = hello("waiting");
    greeting["card"]["job"] = json!({"title": "private"});
    waiting["joinCode"] = Value::Null;
    let _midori = Device::joined(&venue.url(), &greeting).await;
    let mut waiting = Device::greeting(&venue.url(), &waiting).await;
    waiting.next("pending").await;
    let card: Value = venue.get("/.well-known/stackchan-agents/みどり.json").await.json().await.unwrap();
    assert_eq!((&card["displayName"], &card["job"]), (&"みどり".into(), &Value::Null));
    assert_eq!(venue.get("/.well-known/stackchan-agents.json").await.json::<Value>().await.unwrap(), json!([card]));
    assert_eq!(venue.get("/.well-known/stackchan-agents/waiting.json").await.status(), 404);
    venue.run(&["robots", "add", scanned.trim()]).await.fails_with("names no websocket to dial");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_gateway_and_a_robot_find_each_other_by_mdns() {
    let Ok(other_host) = std::env::var("OTHER_HOST") else {
        // Multicast stays off this machine's own network, so the test runs itself again in one of its own.
        let this = std::env::current_exe().unwrap();
        let again = [this.to_str().unwrap(), "--exact", "discovery::the_gateway_and_a_robot_find_each_other_by_mdns"];
        return assert!(tool("scripts/two-hosts", &again, "").await.ok().contains("1 passed"));
    };
    let python = Python::interpreter();
    let script = Python::script("mdns_peer.py");
    let peer = |args: &[&str]| Process::start_other(&other_host, &[&[python.as_str(), &script], args].concat(), &[]);
    let found_by = async |browser: &Process| {
        eventually("a service", async || serde_json::from_str::<Value>(&browser.output()).ok()).await
    };
    let venue = Venue::new();
    venue.write("config.toml", "[robots]\nannounce_to_stackchan_mcp = true");
    let _gateway = Process::start(&["serve", "--dir", venue.dir(), "--venue", "東京"], &[]);
    let found = found_by(&peer(&["browse", "_stackchan-talk._tcp"])).await;
    assert!(found["addresses"].as_array().unwrap().contains(&"10.77.0.1".into()), "{found}");
    assert_eq!(
        (&found["port"], &found["properties"]),
        (&8780.into(), &json!({"path": "/conversation", "version": "1.0", "venue": "東京"}))
    );
    assert_eq!(
        found_by(&peer(&["browse", "_stackchan-mcp._tcp"])).await["properties"],
        json!({"path": "/xiaozhi/v1/", "version": "1"})
    );

    let robot = peer(&["advertise", "_stackchan-robot._tcp", "ao", "stackchan-ao", "10.77.0.2", "8080", "name=あお"]);
    robot.prints("ready").await;
    let nearby = run(&["robots", "nearby", "--dir", venue.dir()]).await.ok();
    assert_eq!(
        nearby,
        "robot    ws://10.77.0.2:8080/conversation  あお\ngateway  ws://10.77.0.1:8780/conversation  東京\n"
    );

    let request = http().post("http://127.0.0.1:8780/api/v1/setup").bearer_auth(venue.token());
    let in_the_console: Value =
        request.json(&json!({"action": "findRobots"})).send().await.unwrap().json().await.unwrap();
    assert_eq!(in_the_console, json!([{"name": "あお", "url": "ws://10.77.0.2:8080/conversation"}]));

    // `check-device` is a handy thing that listens there. It says no hello, which shows that the name was found.
    let listener = Process::start_other(&other_host, &[&binary(), "check-device", "--listen", "10.77.0.2:8080"], &[]);
    listener.prints("Point the device").await;
    venue.run(&["robots", "add", "ws://stackchan-ao.local:8080"]).await.fails_with("hello");
}

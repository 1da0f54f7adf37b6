//! A published robot, as Fedify and an OASF library read it, and people whom a Discord bridge relays.

use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{Device, Python, Site, Venue, hello, http, tool, until};

async fn read_as(kind: &str, venue: &Venue, path: &str) -> Value {
    let document = venue.get(path).await.error_for_status().unwrap().text().await.unwrap();
    let understood = match kind {
        "oasf" => Python::run("directories.py", &[kind], &document).await,
        _ => tool("node", &["tests/clients/directories.js", kind], &document).await.ok(),
    };
    serde_json::from_str(&understood).unwrap()
}

#[tokio::test]
async fn a_robot_is_published_only_while_its_owner_chooses_and_with_nothing_private() {
    let mut venue = Venue::hosting("band: lobby").await;
    let mut greeting = hello("みどり");
    greeting["card"]["speechStyle"] = "<b>polite</b>".into();
    greeting["card"]["job"] = json!({"title": "a private job"});
    greeting["card"]["publicKey"] = json!({"kty": "EC", "crv": "P-256", "x": "x", "y": "y", "d": "a private key"});
    let _midori = Device::joined(&venue.url(), &greeting).await;
    assert_eq!(venue.get("/directory/みどり/actor").await.status(), 404);
    venue.run(&["robots", "set", "みどり", "--publish", "on", "--persona", "a private persona"]).await.ok();
    venue.restart().await;

    let record = read_as("oasf", &venue, "/directory/みどり/oasf.json").await;
    assert!(record["name"] == "みどり" && record["card"]["agentId"] == "みどり", "{record}");
    let actor = read_as("actor", &venue, "/directory/みどり/actor").await;
    assert!(actor["type"] == "Service" && actor["summary"].as_str().unwrap().contains("&lt;b&gt;polite"), "{actor}");
    assert!(!json!([record, actor]).to_string().contains("private"));
    let finger = format!("/.well-known/webfinger?resource=acct:みどり@127.0.0.1:{}", venue.port);
    assert_eq!(read_as("webfinger", &venue, &finger).await["actor"], actor["id"]);
    assert_eq!(read_as("collection", &venue, "/directory/みどり/outbox").await["id"], actor["outbox"]);
    assert_eq!(http().post(actor["inbox"].as_str().unwrap()).send().await.unwrap().status(), 405);

    venue.run(&["robots", "set", "みどり", "--publish", "off"]).await.ok();
    assert_eq!(venue.get(&finger).await.status(), 404);
}

/// The events are those that the source of mautrix-discord 0.7.7 produces.
#[tokio::test]
async fn a_person_on_discord_arrives_with_their_name_and_their_mentions() {
    let mut site = Site::start().await;
    site.open("band: lobby\nlimits: { robot_turns: 0 }").await;
    let midori = site.venue.robot("midori").await;
    let mut relayed = site.person("discord_111").await;
    relayed.request(Method::PUT, &format!("profile/{}/displayname", relayed.id), json!({"displayname": "Alice"})).await;
    relayed.join(&site.lobby_of("tokyo")).await;
    let bob = relayed.id.replace("111", "222");
    let profile = |id: &str, name: &str| json!({"id": id, "displayname": name, "has_fallback": id == "hook"});
    let messages = [
        json!({"body": "midori, hello"}),
        json!({"body": "Bob what do you think?", "com.beeper.per_message_profile": profile("900_111", "Ali"),
            "format": "org.matrix.custom.html", "m.mentions": {"user_ids": [bob]},
            "formatted_body": format!("<a href=\"https://matrix.to/#/{bob}\">Bob</a> what do you think?")}),
        json!({"body": "Carol: good morning", "com.beeper.per_message_profile": profile("hook", "Carol"),
            "format": "org.matrix.custom.html",
            "formatted_body": "<strong data-mx-profile-fallback>Carol: </strong>good morning"}),
        json!({"body": "midori: !sc who", "com.beeper.per_message_profile": profile("hook", "midori")}),
    ];
    for mut message in messages {
        message["msgtype"] = "m.text".into();
        relayed.send("m.room.message", message).await;
    }
    let of_people = || {
        let events = midori.frames("event").into_iter().map(|mut frame| frame["event"].take());
        Vec::from_iter(events.filter(|event| event["sender"]["kind"] == "person"))
    };
    until("four lines", async || of_people().len() == 4).await;
    let heard =
        of_people().into_iter().map(|it| json!([it["sender"]["name"], it["content"], it["targets"][0]["name"]]));
    let expected = json!([
        ["Alice", "midori, hello", null],
        ["Ali", "Bob what do you think?", "Bob"],
        ["Carol", "good morning", null],
        [format!("midori ({})", relayed.id), "!sc who", null],
    ]);
    assert_eq!(json!(Vec::from_iter(heard)), expected);
    until("midori's turn", async || !midori.frames("turn").is_empty()).await;
    assert_eq!(midori.frames("turn")[0]["decision"]["reasonCode"], "explicitAddress");
}

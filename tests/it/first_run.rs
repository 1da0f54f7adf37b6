//! From an empty folder to two venues that talk, with a double click and a browser. The model and the voice are
//! stand-ins for Ollama and VOICEVOX.

use std::{
    os::unix::fs::PermissionsExt,
    sync::atomic::{AtomicUsize, Ordering},
};

use axum::{Json, response::IntoResponse};
use serde_json::json;

use crate::rig::{
    Call, Process, Service, Site, Venue, eventually,
    model::{CHAT, writes},
    tool, wav,
};

const THINGS: [&str; 6] = ["trains", "volcanoes", "green tea", "soldering", "umbrellas", "the moon"];
const OPENINGS: [&str; 5] = ["I like", "Let us study", "Who knows about", "Yesterday I dreamt of", "Never forget"];

/// Returns the link that it has given to the browser.
async fn double_click(venue: &Venue, services: &Service, unused_port: u16) -> (Process, String) {
    let desktop = tempfile::tempdir().unwrap();
    let browser = desktop.path().join("browser");
    std::fs::write(&browser, "#!/bin/sh\necho \"$1\" >\"$0.opened\"").unwrap();
    std::fs::set_permissions(&browser, PermissionsExt::from_mode(0o700)).unwrap();
    let port = services.url.rsplit(':').next().unwrap();
    let variables = [
        ("BROWSER", browser.to_str().unwrap()),
        ("STACKCHAN_DIR", venue.dir()),
        ("STACKCHAN_GATEWAY_LISTEN", &format!("127.0.0.1:{}", venue.port)),
        ("STACKCHAN_GATEWAY_MDNS", "false"),
        ("STACKCHAN_FIND_OLLAMA", port),
        ("STACKCHAN_FIND_VOICEVOX", port),
        ("STACKCHAN_FIND_LLAMA_CPP", &unused_port.to_string()),
        ("STACKCHAN_FIND_LM_STUDIO", "0"),
        ("STACKCHAN_FIND_AIVISSPEECH", "0"),
    ];
    let process = Process::start(&[], &variables);
    let opened =
        async || std::fs::read_to_string(browser.with_extension("opened")).ok().filter(|it| it.ends_with('\n'));
    (process, eventually("the browser", opened).await.trim().to_owned())
}

#[tokio::test]
async fn two_owners_get_their_robots_talking_with_no_terminal() {
    static LINES: AtomicUsize = AtomicUsize::new(0);
    let services = Service::start(async |call: Call| match call.path.as_str() {
        "/v1/models" => {
            Json(json!({"data": [{"id": "nomic-embed-text"}, {"id": "small"}, {"id": "large"}]})).into_response()
        }
        CHAT => {
            let line = LINES.fetch_add(1, Ordering::Relaxed);
            writes(&format!("{} {}, says the model.", OPENINGS[line % OPENINGS.len()], THINGS[line % THINGS.len()]))
        }
        "/speakers" => Json(json!([{"name": "一", "styles": [{"id": 2}]}])).into_response(),
        "/audio_query" => Json(json!({})).into_response(),
        _ => wav().into_response(),
    })
    .await;
    let site = Site::start().await;
    let [tokyo, osaka, unused] = [(); 3].map(|()| Venue::new());
    let mut owners = Vec::new();
    let mut running = Vec::new();
    for (venue, name) in [(&tokyo, "host"), (&osaka, "friend")] {
        let account = site.synapse.register(name).await.unwrap();
        let (process, link) = double_click(venue, &services, unused.port).await;
        owners.push(json!({"link": link, "user": account.user_id, "password": account.password}));
        running.push(process);
    }
    let given = json!({"owners": owners, "homeserver": site.synapse.url()});
    tool("env", &[&format!("FIRST_RUN={given}"), "node", "--test", "tests/clients/pages/first-run.test.js"], "")
        .await
        .ok();

    assert!(
        services.calls_to(CHAT).iter().any(|call| call.json()["model"] == "large" && call.prompt().contains("Kiiro"))
    );
    let config = tokyo.read("config.toml");
    assert!(config.contains("venue = \"tokyo\"") && config.contains("[[voice]]"), "{config}");
    let (mut second, link) = double_click(&tokyo, &services, unused.port).await;
    assert!(second.exit().await.success() && link == owners[0]["link"]);
    assert!(second.output().contains("running already") && !running[0].output().contains(&tokyo.token()));
}

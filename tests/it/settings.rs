//! Settings that change under a running venue, by hand and from the console. The services are stand-ins.

use std::os::unix::fs::PermissionsExt;

use axum::{Json, response::IntoResponse};
use serde_json::{Value, json};
use stackchan_bridge::local_synapse::Account;

use crate::rig::{
    Call, FactoryRobot, Friend, Service, Site, Venue, files_with,
    model::{CHAT, writes},
    until, wav,
};

const QUIET: &str = "band: lobby\nlimits: {robot_turns: 0}\nmatrix: {access: public}";
const KEY: &str = "sk-typed-into-the-console";

async fn every_service() -> Service {
    Service::start(async |call: Call| match call.path.as_str() {
        CHAT => writes("The model speaks."),
        "/v1/audio/transcriptions" => Json(json!({"text": "Where is the exit?"})).into_response(),
        _ => wav().into_response(),
    })
    .await
}

async fn view(venue: &Venue) -> Value {
    venue.operate(json!({"action": "view"})).await
}

async fn refusal(venue: &Venue, body: Value) -> String {
    let (status, answer) = venue.call(&venue.token(), body).await;
    assert_eq!(status, 409, "{answer}");
    answer["message"].as_str().unwrap().to_owned()
}

async fn ask(venue: &Venue, text: &str) {
    venue.operate(json!({"command": "ask", "text": text})).await;
}

#[tokio::test]
async fn an_edit_by_hand_reaches_a_factory_robot_that_stays_connected_and_a_broken_one_changes_nothing() {
    let service = every_service().await;
    let venue = Venue::configured("", QUIET).await;
    let robot = FactoryRobot::approved(&venue, 1, &[]).await;
    let url = &service.url;
    let config = format!("[[ghost]]\nname = 'new'\nurl = '{url}'\n[[voice]]\nname = 'cloud'\nopenai = '{url}'\n");
    venue.write("config.toml", &config);
    venue.becomes("/devices/0/ghost", "new").await;
    service.gets(1, CHAT).await;
    ask(&venue, "Who is there?").await;
    assert_eq!(robot.says("The model speaks.").await, 5);

    venue.write("config.toml", &format!("[gateway]\nretenton = '1s'\n{config}"));
    venue.process().prints("the settings stay as they were").await;
    assert!(view(&venue).await["problem"].as_str().unwrap().contains("retenton"));
    assert!(refusal(&venue, json!({"action": "setHttps", "on": true})).await.contains("retenton"));
    assert_eq!(venue.status().await["offer"]["ghosts"][0], "new");

    venue.write("config.toml", &format!("[gateway]\nretention = '1s'\n[log]\nlevel = 'warn'\n{config}"));
    venue.process().prints("these settings wait for the next start: log").await;
    until("the record to be forgotten", async || venue.lines().await.is_empty()).await;
    assert_eq!(view(&venue).await["problem"], Value::Null);
    assert_eq!(venue.process().output().matches("(m5-000001) has connected").count(), 1);
}

#[tokio::test]
async fn the_console_keeps_comments_and_a_key_goes_to_its_server_and_nowhere_else() {
    let (service, other) = tokio::join!(every_service(), every_service());
    let start =
        format!("# mine\n[[ghost]]\nname = 'paid' # dear\nurl = '{}'\ntoken_env = 'SERVICE_TOKEN'\n", service.url);
    let mut venue = Venue::configured(&start, QUIET).await;
    let mut answers =
        vec![venue.operate(json!({"action": "useMind", "name": "typed", "url": service.url, "key": KEY})).await];
    let config = venue.read("config.toml");
    assert!(config.contains(&start) && config.find("typed") < config.find("paid"), "{config}");
    venue.restart().await;
    let said = venue.operate(json!({"action": "audition", "question": "Hello?"})).await;
    assert_eq!(said["said"], "The model speaks.");
    assert_eq!(service.calls_to(CHAT)[0].headers["authorization"], format!("Bearer {KEY}"));
    assert!(venue.lines().await.is_empty());

    let archive = venue.path().join("backup.jsonl");
    assert!(venue.run(&["export", archive.to_str().unwrap()]).await.ok().contains("type them again"));
    let copy = Venue::new();
    copy.run(&["import", archive.to_str().unwrap()]).await.ok();
    assert!(copy.read("config.toml").contains("typed") && files_with(copy.path(), KEY).is_empty());
    let file = venue.path().join("service-keys.secret");
    assert_eq!(files_with(venue.path(), KEY), std::slice::from_ref(&file));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    answers.extend([view(&venue).await, venue.status().await, venue.process().output().into()]);
    assert!(answers[0]["minds"][0]["hasKey"] == true && !json!(answers).to_string().contains(KEY));

    for name in ["typed", "paid"] {
        venue.operate(json!({"action": "useMind", "name": name, "url": other.url})).await;
        venue.operate(json!({"action": "audition", "ghost": name, "question": "Hello?"})).await;
    }
    assert!(other.gets(2, CHAT).await.iter().all(|call| !call.headers.contains_key("authorization")));
    assert!(!file.exists());
}

#[tokio::test]
async fn lm_studio_and_aivisspeech_are_found_at_their_ports() {
    let service = Service::start(async |call: Call| match call.path.as_str() {
        "/v1/models" => Json(json!({"data": [{"id": "gemma"}]})).into_response(),
        _ => Json(json!([{"name": "Anneli", "styles": [{"name": "ノーマル", "id": 888753760}]}])).into_response(),
    })
    .await;
    let port = service.url.rsplit(':').next().unwrap();
    let config = format!("[find]\nollama = 0\nllama_cpp = 0\nvoicevox = 0\nlm_studio = {port}\naivisspeech = {port}");
    let venue = Venue::configured(&config, QUIET).await;
    let minds = venue.operate(json!({"action": "findMinds"})).await;
    assert_eq!([&minds[0]["title"], &minds[0]["models"][0]], ["LM Studio", "gemma"]);
    let voices = venue.operate(json!({"action": "findVoices"})).await;
    assert!(voices[0]["title"] == "AivisSpeech" && voices[0]["speakers"] == 1, "{voices}");
}

#[tokio::test]
async fn what_cannot_take_effect_is_refused_with_its_cause_and_nothing_is_written() {
    let mut venue = Venue::new();
    venue.variables.push(("STACKCHAN_GATEWAY_RETENTION", "90days"));
    venue.start(&["serve", "--venue", "tokyo"]).await;
    let nobody = format!("127.0.0.1:{}", Venue::new().port);
    for (body, cause) in [
        (json!({"action": "setRetention", "span": "1day"}), "STACKCHAN_GATEWAY_RETENTION"),
        (json!({"action": "setVenue", "name": "osaka", "language": "en"}), "--venue"),
        (json!({"action": "setPermission", "who": "*.example.org", "level": "user"}), "*.example.org"),
        (json!({"action": "useMind", "name": "a", "url": nobody, "key": "ｋｅｙ"}), "full-width"),
        (json!({"action": "useVoice", "name": "a", "command": ["sh"]}), "missing or wrong"),
        (json!({"action": "tryMind", "url": nobody}), "Check that it is running"),
        (json!({"action": "signIn", "user": "someone", "password": "x"}), "whole Matrix ID"),
    ] {
        let why = refusal(&venue, body).await;
        assert!(why.contains(cause), "{why}");
    }
    assert!(!venue.path().join("config.toml").exists());
    for page in ["stage", "robot"] {
        assert_eq!(venue.call(&venue.secret_of(page).await, json!({"action": "view"})).await.0, 401);
    }
}

#[tokio::test]
async fn a_visitor_s_recording_is_transcribed_once_there_is_a_service_and_asks_nothing() {
    use base64::{Engine, prelude::BASE64_STANDARD};
    let service = every_service().await;
    let venue = Venue::hosting(QUIET).await;
    let pass = venue.secret_of("robot").await;
    let send = async |wav: &[u8]| {
        venue.call(&pass, json!({"command": "transcribe", "wav": BASE64_STANDARD.encode(wav)})).await
    };
    assert_eq!(send(&wav()).await.1["cause"], "no-transcription");
    venue.operate(json!({"action": "useListening", "url": service.url})).await;
    assert_eq!(send(&wav()).await.1["text"], "Where is the exit?");
    assert_eq!(send(&[wav(), vec![0; 1 << 20]].concat()).await.0, 400);
    until("the limit", async || send(&wav()).await.0 == 429).await;
    assert!(venue.lines().await.is_empty());
}

#[tokio::test]
async fn of_two_sign_ins_at_once_one_counts_and_is_shown_only_when_the_account_works() {
    let site = Site::start().await;
    let accounts = [site.synapse.register("one").await.unwrap(), site.synapse.register("two").await.unwrap()];
    let venue = Venue::hosting(QUIET).await;
    let sign_in = async |account: &Account| {
        let url = site.synapse.url();
        let form =
            json!({"action": "signIn", "user": account.user_id, "password": account.password, "homeserver": url});
        venue.call(&venue.token(), form).await.0
    };
    let try_at_first_sight = async {
        until("the account", async || view(&venue).await["account"].is_string()).await;
        venue.operate(json!({"action": "tryAccount"})).await
    };
    let (first, second, findings) = tokio::join!(sign_in(&accounts[0]), sign_in(&accounts[1]), try_at_first_sight);
    let is_fine: Vec<_> = findings.as_array().unwrap().iter().map(|finding| finding["isFine"] == true).collect();
    assert_eq!(is_fine, [true; 3], "{findings}");
    assert_eq!((first.min(second), first.max(second)), (200, 409));
    assert_eq!(view(&venue).await["account"], accounts[usize::from(second == 200)].user_id);
}

#[tokio::test]
async fn an_account_comes_and_goes_and_comes_again_while_a_robot_stays_connected() {
    let site = Site::start().await;
    let mut friend = Friend::at(&site, "friend").await;
    friend.hosts("band: games\nlimits: {robot_turns: 0}").await;
    let account = site.synapse.register("owner").await.unwrap();
    let venue = Venue::hosting(QUIET).await;
    let _midori = venue.robot("midori").await;
    let sign_in = |password: &str| json!({"action": "signIn", "user": account.user_id, "password": password, "homeserver": site.synapse.url()});
    assert!(refusal(&venue, sign_in("wrong")).await.contains("did not accept"));
    assert_eq!(venue.operate(sign_in(&account.password)).await["venue"], "owner");
    let mut guest = site.person("guest").await;
    guest.join(&venue.reports("/conversations/0/room/id").await).await;
    guest.say("Is anyone there?", &[]).await;
    guest.reads("midoriの1番目").await;

    let mut pest = site.person("pest").await;
    venue.operate(json!({"action": "setPermission", "who": pest.id, "level": "block"})).await;
    pest.join(&venue.reports("/conversations/0/room/id").await).await;
    pest.say("Unwanted", &[]).await;
    guest.say("Wanted", &[]).await;
    venue.records("Wanted").await;
    assert!(!venue.lines().await.contains(&"Unwanted".to_owned()));

    venue.run(&["follow", &friend.venue.link().await]).await.ok();
    let is_in_games = async || {
        let talks = venue.status().await["conversations"].take();
        talks.as_array().unwrap().iter().any(|talk| talk["id"] == "games" && talk["room"]["id"].is_string())
    };
    until("the friend's room", is_in_games).await;
    venue.operate(json!({"action": "signOut"})).await;
    let status = venue.status().await;
    assert!(status["link"].is_null() && status["conversations"][1].is_null(), "{status}");
    assert!(!venue.path().join("account.json").exists());

    let login = ["login", &account.user_id, "--homeserver", &site.synapse.url()];
    assert!(venue.run_with_input(&login, &account.password).await.ok().contains("uses the account from now on"));
    until("the friend's room again", is_in_games).await;
    friend.venue.says("Welcome back").await;
    until("the friend's line", async || {
        venue.run(&["log", "--conversation", "games"]).await.ok().contains("Welcome back")
    })
    .await;
    guest.say("And now?", &[]).await;
    until("the guest's line", async || venue.run(&["log", "--conversation", "lobby"]).await.ok().contains("And now?"))
        .await;
    let output = venue.process().output();
    assert!(output.matches("(midori) has connected").count() == 1 && !output.contains(&account.password), "{output}");
}

//! A homeserver that refuses an account for a while, or refuses one kind of request.

use axum::{Json, http::StatusCode, response::IntoResponse};
use serde_json::{Value, json};

use crate::{
    in_the_room::DESK,
    rig::{Call, Fate, Person, Process, Service, Site, Venue, binary, http, until},
};

#[tokio::test]
async fn lines_wait_while_synapse_has_the_account_suspended_or_wants_its_consent() {
    let mut site = Site::start().await;
    let templates = tempfile::tempdir().unwrap();
    let url = site.synapse.url();
    let account = site.synapse.register("owner").await.unwrap();
    let mut venue = Venue::signed_in(&url, &account).await;
    venue.start(&["serve", "--charter", &venue.write("band.yml", DESK)]).await;
    let mut owner = Person::sign_in(&url, &account).await;
    owner.join(&venue.reports("/conversations/0/room/id").await).await;
    std::fs::create_dir(templates.path().join("en")).unwrap();
    let consent =
        json!({"template_dir": templates.path(), "version": "1.0", "block_events_error": "Accept our terms."});
    site.synapse.settings.extend([("user_consent".into(), consent), ("form_secret".into(), "secret".into())]);

    for (bar, lift, words) in [
        ("consent_version = NULL", "consent_version = '1.0'", "M_CONSENT_NOT_GIVEN: Accept our terms. (http"),
        ("suspended = 1", "suspended = 0", "M_USER_SUSPENDED"),
    ] {
        change_users(&mut site, bar).await;
        let lines = [1, 2].map(|number| format!("{bar} {number}"));
        for line in &lines {
            venue.says(line).await;
        }
        let is_told = async || venue.run(&["status"]).await.ok().contains(words);
        until(words, is_told).await;
        assert!(venue.run(&["doctor"]).await.stdout.contains("lines wait until"));
        change_users(&mut site, lift).await;
        owner.reads(&lines[1]).await;
        owner.reads(&lines[0]).await;
        venue.becomes("/conversations/0/room/problem", Value::Null).await;
    }
    assert_eq!(venue.metric("stackchan_matrix_given_up_total").await, 0.0);
}

/// As its admin would, but with no admin's account and no consent page.
async fn change_users(site: &mut Site, change: &str) {
    site.synapse.kill().await;
    let script = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute(sys.argv[2]); db.commit()";
    let python = site.synapse.python().to_str().unwrap();
    let database = site.synapse_folder.path().join("homeserver.db");
    let statement = format!("UPDATE users SET {change}");
    crate::rig::tool(python, &["-c", script, database.to_str().unwrap(), &statement], "").await.ok();
    site.synapse.start().await.unwrap();
}

#[tokio::test]
async fn a_refused_public_room_is_named_as_that() {
    let mut site = Site::start().await;
    let proxy = site.proxy().await;
    proxy.on(r#""join_rule":"public""#, Fate::Refuse(403, "M_FORBIDDEN"));
    let public = format!("{DESK}\nmatrix: {{access: public}}");
    for (charter, has_a_room) in [(public.as_str(), false), (DESK, true), (&public, true)] {
        site.venue.start(&["serve", "--charter", &site.venue.write("band.yml", charter)]).await;
        if has_a_room {
            site.venue.reports("/conversations/0/room/id").await;
        }
        if charter == public {
            let problem = site.venue.reports("/conversations/0/room/problem").await;
            assert!(problem.contains("take `access: public` out"), "{problem}");
        }
    }
}

#[tokio::test]
async fn doctor_asks_for_a_homeserver_that_lets_a_puppet_have_a_device() {
    let site = Site::start().await;
    let report = async || site.venue.run(&["doctor"]).await.stdout;
    assert!(report().await.contains("ok    puppets' devices"));
    // Before 1.141, Synapse takes no notice of the device that is named.
    let url = site.synapse.url();
    let token = site.token("as_token");
    let older = Service::start(move |_| {
        let request = http().get(format!("{url}/_matrix/client/v3/account/whoami")).bearer_auth(&token);
        async { Json(request.send().await.unwrap().json::<Value>().await.unwrap()).into_response() }
    });
    let older = older.await;
    site.venue.edit("config.toml", &site.synapse.url(), &older.url);
    let report = report().await;
    assert!(report.contains("FAIL  puppets' devices") && report.contains("Synapse 1.141"), "{report}");
}

/// A stand-in that answers as the Matrix Authentication Service's source does.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_refused_sign_on_shows_the_server_s_reason_and_on_a_terminal_gets_another_try() {
    let server = Service::start(async |call: Call| match call.path.as_str() {
        "/_matrix/client/versions" => Json(json!({"versions": ["v1.11"]})).into_response(),
        "/_matrix/client/v3/login" if call.body.is_empty() => {
            Json(json!({"flows": [{"type": "m.login.sso"}, {"type": "m.login.token"}]})).into_response()
        }
        "/_matrix/client/v3/login" if String::from_utf8_lossy(&call.body).contains("fresh") => {
            Json(json!({"user_id": "@owner:localhost", "access_token": "t", "device_id": "D"})).into_response()
        }
        _ => (StatusCode::FORBIDDEN, Json(json!({"errcode": "M_FORBIDDEN", "error": "Login token expired"})))
            .into_response(),
    })
    .await;
    let venue = Venue::new();
    let stale = "http://127.0.0.1:1/?loginToken=stale";
    let login = ["login", "--sso", "--homeserver", &server.url];
    venue.run_with_input(&login, &format!("{stale}\n")).await.fails_with("says: \"Login token expired\"");

    let command = format!("{} {} --dir {}", binary(), login.join(" "), venue.dir());
    let mut terminal = Process::start_other("script", &["--quiet", "--command", &command, "/dev/null"], &[]);
    terminal.prints("Paste that page's address").await;
    terminal.type_line(stale).await;
    terminal.prints("Try again.").await;
    terminal.type_line("http://127.0.0.1:1/?loginToken=fresh").await;
    terminal.prints("Signed in as @owner:localhost").await;
}

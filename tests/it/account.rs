//! Venues on ordinary accounts.

use axum::{Router, extract::Query, response::Redirect, routing::get};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::{
    federation::EVENT,
    in_the_room::DESK,
    rig::{Person, Process, Site, Venue, eventually, lines_in},
    venue::LOBBY,
};

#[tokio::test]
async fn an_account_talks_with_an_appservice_s_venue_and_its_owner_is_a_person() {
    let mut site = Site::with_default_limits().await;
    let guest = site.open(LOBBY).await;
    let account = site.synapse.register("owner").await.unwrap();
    let mut owner = Person::sign_in(&site.synapse.url(), &account).await;
    owner.join(&site.lobby_of("tokyo")).await;
    owner.say("from long before", &[]).await;
    let mut home = Venue::signed_in(&site.synapse.url(), &account).await;
    home.start(&["serve", "--follow", &site.lobby_of("tokyo")]).await;
    let sakura = home.robot("sakura").await;
    let _kiiro = home.robot("kiiro").await;
    let midori = site.venue.robot("midori").await;
    midori.hears("sakura", 4).await;

    let line = guest.reads("sakura: sakuraの1番目のせりふ").await;
    assert_eq!(
        (&line["sender"], &midori.heard_from("sakura")[0]["content"]),
        (&owner.id.as_str().into(), &"sakuraの1番目のせりふ".into())
    );
    assert_eq!(owner.state("m.room.member", &owner.id).await["displayname"], "owner");
    let answer = owner.asks("kiiro, it's me", &[]).await;
    assert_eq!(answer["content"][EVENT]["sender"]["name"], "kiiro");
    for robot in [&sakura, &midori] {
        let heard = robot.heard_from("owner");
        assert_eq!(
            (heard.len(), &heard[0]["sender"]["kind"], &heard[0]["sender"]["id"]),
            (1, &"person".into(), &owner.id.as_str().into())
        );
    }
    let reply = json!({"msgtype": "m.text", "body": "why?", "m.mentions": {"user_ids": [owner.id]},
        "m.relates_to": {"m.in_reply_to": {"event_id": line["event_id"]}}});
    guest.send("m.room.message", reply).await;
    let answer = guest.sees("an answer", |event| event["content"]["m.mentions"]["user_ids"] == json!([guest.id])).await;
    // The message may be a bundle, which its last speaker stands for.
    let last_line = lines_in(&line["content"]).pop().unwrap();
    assert_eq!(answer["content"][EVENT]["sender"]["name"], last_line["sender"]["name"]);
    assert!(!home.lines().await.contains(&"from long before".to_owned()));
    assert!(home.log().await.iter().all(|event| event["history"] != true && event["act"] != "failure"));

    // When the owner leaves the room, the venue does not drag them back.
    owner.request(Method::POST, "ROOM/leave", json!({})).await;
    assert!(home.reports("/conversations/0/room/problem").await.contains("no longer in the room"));
    home.restart().await;
    home.reports("/conversations/0/room/problem").await;
    assert_eq!(guest.state("m.room.member", &owner.id).await["membership"], "leave");
}

#[tokio::test]
async fn signing_in_and_out_names_each_mistake_and_shows_no_secret() {
    let site = Site::start().await;
    let url = site.synapse.url();
    let account = site.synapse.register("owner").await.unwrap();
    let mut venue = Venue::new();
    let password = format!("{}\r\n", account.password);
    let login = ["login", &account.user_id[1..], "--homeserver", &url];
    venue.run_with_input(&login, "wrong\n").await.fails_with("says: \"Invalid username or password\"");
    venue.run(&login).await.fails_with("none was given");
    venue.run(&["login", "owner"]).await.fails_with("whole Matrix ID");
    venue.run(&["login", "--sso", "--homeserver", &url]).await.fails_with("has no single sign-on");
    site.venue.run_with_input(&login, &password).await.fails_with("through an appservice already");
    assert!(venue.run_with_input(&login, &password).await.ok().contains("is verified"));
    venue.run_with_input(&login, &password).await.fails_with("`logout` first");
    assert!(!venue.read("account.json").contains(&account.password));

    venue.write("config.toml", "[log]\nlevel = 'debug'");
    venue.start(&["serve", "--charter", &venue.write("band.yml", DESK)]).await;
    let room = venue.reports("/conversations/0/room/id").await;
    assert!(venue.run(&["doctor"]).await.ok().contains("is cross-signed"));
    venue.run(&["logout"]).await.fails_with("in use");
    let token = serde_json::from_str::<Value>(&venue.read("account.json")).unwrap()["accessToken"].take();
    let ending =
        crate::rig::http().post(format!("{url}/_matrix/client/v3/logout")).bearer_auth(token.as_str().unwrap());
    ending.send().await.unwrap();
    venue.process().prints("has been signed out").await;
    assert!(!venue.process().output().contains(token.as_str().unwrap()));

    venue.kill().await;
    venue.run(&["logout"]).await.ok();
    std::fs::remove_dir_all(venue.path().join("account-data")).unwrap();
    assert!(venue.run_with_input(&login, &password).await.ok().contains("is verified"));
    venue.restart().await;
    assert_eq!(venue.reports("/conversations/0/room/id").await, room);
}

/// Synapse's real sign-on, with a stand-in for the identity provider, which cannot be had here.
#[tokio::test]
async fn single_sign_on_works_with_a_browser_here_or_elsewhere() {
    let provider = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut site = Site::prepare().await;
    let cas = json!({"enabled": true, "server_url": format!("http://{}", provider.local_addr().unwrap())});
    let settings = json!({"cas_config": cas, "public_baseurl": site.synapse.url(), "sso": {"client_whitelist": ["http://127.0.0.1"]}});
    site.synapse.settings.extend(settings.as_object().unwrap().clone());
    let sign_in =
        async |Query(query): Query<Value>| Redirect::to(&format!("{}&ticket=t", query["service"].as_str().unwrap()));
    let vouch =
        async || "<serviceResponse><authenticationSuccess><user>owner</user></authenticationSuccess></serviceResponse>";
    let routes = Router::new().route("/login", get(sign_in)).route("/proxyValidate", get(vouch));
    let _provider = tokio_util::task::AbortOnDropHandle::new(tokio::spawn(axum::serve(provider, routes).into_future()));
    site.synapse.start().await.unwrap();

    for is_elsewhere in [false, true] {
        let venue = Venue::new();
        let mut login =
            Process::start(&["login", "--sso", "--homeserver", &site.synapse.url(), "--dir", venue.dir()], &[]);
        let address = eventually("the address", async || {
            Some(login.output().split_whitespace().find(|word| word.starts_with("http"))?.to_owned())
        })
        .await;
        let redirects = reqwest::redirect::Policy::custom(move |attempt| {
            if is_elsewhere && attempt.url().as_str().contains("loginToken") {
                attempt.stop()
            } else {
                attempt.follow()
            }
        });
        let browser = reqwest::Client::builder().tls_certs_only([]).no_proxy().redirect(redirects).build().unwrap();
        let page = browser.get(address).send().await.unwrap();
        if is_elsewhere {
            login.type_line(page.headers()["location"].to_str().unwrap()).await;
        }
        assert!(login.exit().await.success() && login.output().contains("Signed in as @owner:"), "{}", login.output());
        assert!(venue.run(&["doctor"]).await.stdout.contains("ok    bridge → homeserver"));
    }
}

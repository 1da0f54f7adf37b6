//! Gateways that dial one appservice.

use crate::{
    federation::ACROSS,
    rig::{Process, Site, Venue, until},
};

#[tokio::test]
async fn two_gateways_share_an_appservice_over_wss_and_each_is_confined() {
    let site = Site::start().await;
    let tls = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let certificate = site.venue.write("fullchain.pem", &tls.cert.pem());
    site.venue.write("privkey.pem", &tls.signing_key.serialize_pem());
    site.venue.edit("config.toml", "# tls_", "tls_");
    let _appservice = Process::start(&["appservice", "--dir", site.venue.dir()], &[]);
    let add = async |name| site.venue.run(&["venue", "add", name]).await.ok().trim().to_owned();
    let links = [add("東京").await, add("osaka").await];
    assert!(links[0].starts_with("wss://"));
    site.venue.run(&["venue", "add", "osaka"]).await.fails_with("--replace");

    let mut tokyo = Venue::new();
    let mut osaka = Venue::new();
    let mut third = Venue::new();
    third.start(&["gateway", "--link", &links[1]]).await;
    third.process().prints("set gateway.link_ca_file").await;
    for venue in [&tokyo, &osaka, &third] {
        venue.write("config.toml", &format!("[gateway]\nlink_ca_file = '{certificate}'"));
    }
    third.start(&["gateway", "--link", &format!("{}0", links[1])]).await;
    third.process().prints("its token is unknown").await;

    tokyo.start(&["gateway", "--link", &links[0], "--charter", &tokyo.write("band.yml", ACROSS)]).await;
    let room = tokyo.reports("/conversations/0/room/alias").await;
    assert_eq!(room, site.lobby_of("東京"));
    // The token names the venue, whatever the gateway calls itself.
    osaka.start(&["gateway", "--link", &links[1], "--venue", "東京", "--follow", &room]).await;
    osaka.process().prints("the venue has knocked").await;
    third.start(&["gateway", "--link", &links[1]]).await;
    third.process().prints("another gateway is connected").await;

    tokyo.run(&["invite", &site.user("osaka")]).await.ok();
    let midori = tokyo.robot("midori").await;
    let sakura = osaka.robot("sakura").await;
    midori.hears("sakura", 3).await;
    sakura.hears("midori", 3).await;
    assert!(midori.heard_from("sakura")[0]["sender"]["id"].as_str().unwrap().starts_with(&site.user("osaka_sakura")));
    let token = links[1].split_once('#').unwrap().1;
    assert!([osaka.process().output(), site.venue.read("venues.json")].iter().all(|text| !text.contains(token)));
}

#[tokio::test]
async fn a_venue_can_be_added_to_a_running_serve_and_told_to_follow() {
    let mut site = Site::start().await;
    let charter = format!("{ACROSS}\nmatrix: {{ invite: ['{}'] }}", site.user("osaka"));
    site.venue.start(&["serve", "--venue", "tokyo", "--charter", &site.venue.write("band.yml", &charter)]).await;
    let room = site.venue.reports("/conversations/0/room/id").await;
    let link = site.venue.run(&["venue", "add", "osaka"]).await.ok();
    let mut osaka = Venue::new();
    osaka.start(&["gateway", "--link", link.trim()]).await;
    osaka.run(&["follow", &room]).await.ok();
    // Its own lobby has that name already.
    assert_eq!(osaka.reports("/conversations/1/id").await, "lobby-2");

    osaka.restart().await;
    site.venue.run(&["talk", "say", "welcome"]).await.ok();
    until("the line", async || osaka.run(&["log", "--conversation", "lobby-2"]).await.ok().contains("(person")).await;
    assert!(osaka.lines().await.is_empty());
}

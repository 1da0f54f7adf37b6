//! After a long outage a homeserver gets another's events late, and files them among those that have been read.

use serde_json::json;

use crate::rig::{Fate, Person, Proxy, Site, Venue, until};

const CHARTER: &str = "band: lobby\nhost: {type: operator}";

async fn is_found(venue: &Venue, guest: &Person, homeserver: &Proxy, after_sending: impl Future<Output = ()>) {
    // A sync that is under way escapes this, so two lines go first.
    homeserver.set(|request| {
        if request.contains("/messages") || request.contains("/sync") { Fate::Omit("filed late") } else { Fate::Pass }
    });
    guest.say("early", &[]).await;
    venue.records("early").await;
    guest.say("still early", &[]).await;
    venue.records("still early").await;
    let late = guest.say("filed late", &[]).await;
    after_sending.await;
    let next = json!({"msgtype": "m.text", "body": "next", "dev.stackchan-bridge.previous": late});
    guest.send("m.room.message", next).await;
    venue.records("next").await;
    let tries = || homeserver.count(|request| request.contains("/messages"));
    let before = tries();
    until("a try in vain", async || tries() > before).await;
    assert_eq!(venue.lines().await, ["early", "still early", "next"]);
    homeserver.heal();
    venue.records("filed late").await;
    assert_eq!(venue.lines().await, ["early", "still early", "next", "filed late"]);
}

#[tokio::test]
async fn an_appservice_finds_an_event_that_was_filed_late() {
    let mut site = Site::prepare().await;
    let pushes = Proxy::to(format!("http://127.0.0.1:{}", site.appservice_port)).await;
    site.push_to(pushes.url.rsplit(':').next().unwrap().parse().unwrap());
    pushes.on("filed late", Fate::Refuse(200, ""));
    site.synapse.start().await.unwrap();
    let homeserver = site.proxy().await;
    let guest = site.open(CHARTER).await;
    is_found(&site.venue, &guest, &homeserver, pushes.has_struck(1)).await;
}

async fn account_with_guest(site: &Site, homeserver: &Proxy) -> (Venue, Person) {
    let account = site.synapse.register("owner").await.unwrap();
    let mut venue = Venue::signed_in(&homeserver.url, &account).await;
    let charter = venue.write("band.yml", &format!("{CHARTER}\nmatrix: {{access: public}}"));
    venue.start(&["serve", "--charter", &charter]).await;
    let mut guest = site.person("guest").await;
    guest.join(&venue.reports("/conversations/0/room/alias").await).await;
    (venue, guest)
}

#[tokio::test]
async fn an_account_finds_an_event_that_was_filed_late() {
    let site = Site::start().await;
    let homeserver = Proxy::to(site.synapse.url()).await;
    let (venue, guest) = account_with_guest(&site, &homeserver).await;

    is_found(&venue, &guest, &homeserver, async {}).await;
}

#[tokio::test]
async fn an_account_hears_an_event_that_only_its_sync_shows() {
    let site = Site::start().await;
    let homeserver = Proxy::to(site.synapse.url()).await;
    let (venue, guest) = account_with_guest(&site, &homeserver).await;
    guest.say("early", &[]).await;
    venue.records("early").await;
    homeserver.on("/messages", Fate::Omit("crossed another"));
    guest.say("crossed another", &[]).await;
    venue.records("crossed another").await;
}

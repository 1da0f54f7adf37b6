//! Shaking devices together. How well patterns are told apart is measured in `conversation/tests/shakes`.

use rand::{Rng, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use crate::rig::{Device, Venue, hello};

/// The same for the same hand.
fn shake(hand: u64) -> Value {
    let mut random = StdRng::seed_from_u64(hand);
    let turns: Vec<u16> = (0..21).map(|_| random.random_range(500..4000)).collect();
    let samples = (0..80).map(|at| (turns[at / 4] * (4 - at as u16 % 4) + turns[at / 4 + 1] * (at as u16 % 4)) / 4);
    json!({"type": "shake", "intervalMs": 25, "samples": Vec::from_iter(samples)})
}

/// The gateway is held still meanwhile, so that a busy machine cannot make one frame late for another.
async fn shake_at_once(venue: &Venue, hands: impl Iterator<Item = (&mut Device, u64)>) {
    venue.process().signal("STOP").await;
    for (device, hand) in hands {
        device.send(&shake(hand)).await;
    }
    venue.process().signal("CONT").await;
}

async fn stranger(venue: &Venue, id: &str) -> Device {
    let mut greeting = hello(id);
    greeting["joinCode"].take();
    let mut device = Device::greeting(&venue.url(), &greeting).await;
    device.next("pending").await;
    device
}

/// Returns the `met` and the `invite`.
async fn follows(device: &mut Device) -> [Value; 2] {
    let met = device.next("met").await;
    let invite = device.next("invite").await;
    assert_eq!(invite["conversationId"], met["conversationId"]);
    device.send(&json!({"type": "join", "conversationId": met["conversationId"]})).await;
    [met, invite]
}

#[tokio::test]
async fn two_pairs_that_are_shaken_in_the_same_seconds_each_get_a_talk_with_the_default_grant() {
    let venue = Venue::hosting("band: lobby\nhost: { type: operator }\ngrants: { canAccessHostTools: true }").await;
    let mut devices = Vec::new();
    for id in ["a1", "b1", "a2", "b2", "alone"] {
        let mut greeting = hello(id);
        greeting["card"]["job"] = json!({"title": "private"});
        devices.push(Device::joined(&venue.url(), &greeting).await);
    }
    shake_at_once(&venue, devices.iter_mut().zip([1, 2, 1, 2, 3])).await;
    assert_eq!(devices[4].next("notMet").await["reason"], "nobody");
    let mut places = Vec::new();
    for (device, partner) in devices.iter_mut().zip(["a2", "b2", "a1", "b1"]) {
        let [met, invite] = follows(device).await;
        assert!(met["partners"][0]["agentId"] == partner && met["partners"][0]["job"].is_null(), "{met}");
        assert_eq!(invite["capabilityGrant"]["canAccessHostTools"], false);
        device.is_refused("removed").await;
        device.next("joined").await;
        places.push(met["conversationId"].clone());
    }
    assert!(places[0] == places[2] && places[1] == places[3] && places[0] != places[1], "{places:?}");
    assert_eq!(venue.status().await["conversations"][0]["agents"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_shake_admits_a_stranger_only_if_the_operator_allows_and_never_one_who_was_put_out() {
    let venue = Venue::hosting("band: lobby\nhost: { type: operator }\ngrants: { canAccessHostTools: true }").await;
    let mut midori = Device::joined(&venue.url(), &hello("midori")).await;
    let mut ao = Device::joined(&venue.url(), &hello("ao")).await;
    drop(Device::joined(&venue.url(), &hello("pest")).await);
    venue.run(&["robots", "revoke", "pest"]).await.ok();
    let mut guest = stranger(&venue, "guest").await;
    guest.send(&shake(1)).await;
    assert_eq!(guest.next("notMet").await["reason"], "stranger");

    venue.operate(json!({"action": "setShakeAdmits", "on": true})).await;
    let mut others = [stranger(&venue, "pest").await, stranger(&venue, "x").await, stranger(&venue, "y").await];
    let all = [&mut midori, &mut guest, &mut ao].into_iter().chain(&mut others);
    shake_at_once(&venue, all.zip([1, 1, 2, 2, 3, 3])).await;
    for device in others.iter_mut().chain([&mut ao]) {
        assert_eq!(device.next("notMet").await["reason"], "stranger");
    }
    guest.next("welcome").await;
    assert_eq!(guest.receive().await.unwrap()["type"], "met", "it is not asked into the lobby first");
    assert_eq!(guest.next("invite").await["capabilityGrant"]["canAccessHostTools"], false);
    assert_eq!(follows(&mut midori).await[0]["partners"][0]["agentId"], "guest");
    assert_eq!(venue.run(&["robots"]).await.ok().matches("pending").count(), 3);
}

#[tokio::test]
async fn a_shake_takes_nobody_out_of_a_seat() {
    let venue = Venue::hosting("band: game\nhost: { type: operator }\nmembers: [{ name: a }, { name: b }]").await;
    let mut players =
        [Device::joined(&venue.url(), &hello("a")).await, Device::joined(&venue.url(), &hello("b")).await];
    for player in &mut players {
        player.send(&json!({"type": "shake"})).await;
    }
    assert_eq!(players[0].next("notMet").await["reason"], "noPlace");
}

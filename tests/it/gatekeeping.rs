//! Who gets into a venue, and what they can then read.

use serde_json::{Value, json};

use crate::{
    in_the_room::DESK,
    rig::{Device, Venue, hello},
};

fn with_code(id: &str, code: Value) -> Value {
    let mut greeting = hello(id);
    greeting["joinCode"] = code;
    greeting
}

#[tokio::test]
async fn a_paired_robot_gets_in_however_many_sockets_say_nothing() {
    rlimit::increase_nofile_limit(8192).unwrap();
    let venue = Venue::hosting(DESK).await;
    drop(Device::joined(&venue.url(), &hello("midori")).await);
    let mut silent = Vec::new();
    for _ in 0..4200 {
        silent.extend(Device::try_connect(&venue.url()).await);
    }
    Device::greeting(&venue.url(), &with_code("midori", Value::Null)).await.next("welcome").await;
}

#[tokio::test]
async fn pairings_have_a_cap_which_keeps_out_only_new_robots_until_the_operator_prunes() {
    let venue = Venue::hosting("band: lobby\nmembers: [{name: nobody}]").await;
    let pair = async |number: usize| {
        Device::greeting(&venue.url(), &hello(&format!("r{number}"))).await.next("welcome").await;
    };
    for group in 0..40 {
        futures_util::future::join_all((0..50).map(|number| pair(group * 50 + number))).await;
    }
    let refusal = Device::greeting(&venue.url(), &hello("one-more")).await.is_refused("gatewayFull").await;
    assert!(refusal["message"].as_str().unwrap().contains("robots prune"));
    let mut kept = Device::greeting(&venue.url(), &hello("r0")).await;
    kept.next("welcome").await;
    assert!(venue.run(&["robots", "prune"]).await.ok().contains("Robots forgotten: 19"));
    Device::greeting(&venue.url(), &hello("one-more")).await.next("welcome").await;
    venue.lists("connected  r0").await;
}

#[tokio::test]
async fn a_revoked_robot_stays_out_and_a_renewed_code_keeps_out_its_next_name() {
    let mut venue = Venue::hosting(DESK).await;
    let _rude = Device::joined(&venue.url(), &hello("rude")).await;
    let _kind = Device::joined(&venue.url(), &hello("kind")).await;
    venue.run(&["robots", "revoke", "rude"]).await.ok();
    let code = venue.run(&["robots", "code", "--renew"]).await.ok();
    venue.restart().await;
    assert_eq!(venue.run(&["robots", "code"]).await.ok(), code);
    assert!(venue.process().output().contains(code.trim()));

    Device::greeting(&venue.url(), &hello("rude-2")).await.is_thrown_out("wrongJoinCode").await;
    Device::greeting(&venue.url(), &hello("kind")).await.next("welcome").await;
    Device::greeting(&venue.url(), &with_code("new", code.trim().into())).await.next("welcome").await;
    let mut rude = Device::greeting(&venue.url(), &with_code("rude", code.trim().into())).await;
    assert_eq!(rude.receive().await.unwrap()["type"], "pending");
    venue.run(&["robots", "approve", "rude"]).await.ok();
    rude.next("welcome").await;
}

#[tokio::test]
async fn a_seat_reads_only_what_its_grant_and_its_stay_allow_in_every_way_of_reading() {
    let cases = [("full", &["before", "during"][..]), ("sinceJoin", &["during"]), ("none", &["during"])];
    for (visibility, readable) in cases {
        let charter =
            format!("{DESK}\ngrants: {{transcriptVisibility: {visibility}}}\nmembers: [{{name: a}}, {{name: b}}]");
        let mut venue = Venue::hosting(&charter).await;
        venue.says("before").await;
        venue.seat("a").run(&["join"]).await.ok();
        let token = venue.seat("a").run(&["token"]).await.ok();
        venue.run(&["talk", "say", "during", "--to", "a"]).await.ok();
        assert_eq!(venue.seat("a").reads(&["inbox"]).await.last().unwrap(), "during");
        venue.seat("a").run(&["leave"]).await.ok();
        venue.says("after").await;

        let said_in = |text: &str| {
            Vec::from_iter(["before", "during", "after"].into_iter().filter(|it| text.contains(&format!(":\"{it}\""))))
        };
        for query in
            [json!({"query": "log"}), json!({"query": "log", "seat": "a"}), json!({"query": "log", "last": 50})]
        {
            let (status, answer) = venue.call(token.trim(), query.clone()).await;
            let said = said_in(&answer.to_string());
            assert!(said == readable || (status == 401 && query["seat"].is_null()), "{visibility} {query}: {answer}");
        }
        venue.kill().await;
        assert_eq!(said_in(&venue.seat("a").run(&["log", "--json"]).await.ok()), readable, "{visibility}");
    }
}

#[tokio::test]
async fn nothing_that_turns_or_breaks_a_line_reaches_a_terminal() {
    const HOSTILE: &str = "a\u{202e}b\u{2066}c\u{2028}d";
    let venue = Venue::hosting(&format!("{DESK}\nmembers: [{{name: a}}, {{name: b}}]")).await;
    venue.seat("a").run(&["join"]).await.ok();
    venue.run(&["talk", "topic", HOSTILE]).await.ok();
    venue.says(HOSTILE).await;
    let commands = [
        &["log"][..],
        &["log", "--json"],
        &["status"],
        &["status", "--json"],
        &["log", "--as", "a"],
        &["inbox", "--as", "a"],
    ];
    for command in commands {
        let printed = venue.run(command).await.ok();
        assert!(
            printed.contains(r"a\u202eb\u2066c") && !printed.contains(['\u{202e}', '\u{2066}', '\u{2028}']),
            "{printed}"
        );
    }
    assert_eq!(venue.lines().await, [HOSTILE], "JSON still has the text itself");
}

#[tokio::test]
async fn a_late_seat_gets_its_task_unless_a_grant_says_otherwise_and_leaving_does_not_undo_that() {
    let venue = Venue::hosting(&format!("{DESK}\nmembers: [{{name: a}}, {{name: b}}]")).await;
    let b = venue.seat("b");
    venue.says("the task").await;
    b.run(&["join"]).await.ok();
    assert_eq!(b.reads(&["inbox"]).await, ["the task"]);
    venue.run(&["talk", "grant", "b", "transcriptVisibility=sinceJoin"]).await.ok();
    for command in ["leave", "join"] {
        b.run(&[command]).await.ok();
        assert!(!b.run(&["log"]).await.ok().contains("the task"), "after {command}");
    }
}

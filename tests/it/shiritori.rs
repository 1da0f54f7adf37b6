//! Three players and a judge, as separate processes that use only a seat's commands.

use serde_json::Value;
use stackchan_protocol::Language;

use crate::rig::{Project, Seat, Site, Venue, until};

const CHARTER: &str = include_str!("../../charters/shiritori.yml");
const WORDS: [&str; 10] =
    ["りんご", "ごりら", "らっぱ", "ぱせり", "りす", "すいか", "かれー", "れたす", "すずめ", "めだか"];
const RESULT: &str = "9手つながりました";

/// It answers the last word that it has read. After かれー it first asks the judge how to go on.
async fn play(seat: Seat) {
    assert!(seat.run(&["join"]).await.ok().contains("の語"), "{} has its own brief", seat.name);
    loop {
        let (code, mail) = seat.json(&["wait", "--my-turn"]).await;
        if code == 4 {
            return;
        }
        assert_eq!((code, &mail["yourTurn"]), (0, &Value::Bool(true)), "{mail}");
        let last = &mail["messages"].as_array().unwrap().last().unwrap()["content"];
        if last == "かれー" {
            seat.run(&["send", "--type", "question", "--to", "judge", "「ー」の次は？"]).await.ok();
            assert_eq!(seat.reads(&["wait", "--until-from", "judge"]).await, ["「れ」から"]);
        }
        let next = WORDS.iter().position(|word| last == word).map_or(0, |place| place + 1);
        seat.run(&["send", WORDS[next]]).await.ok();
    }
}

/// `racer` is the player whose turn would come next.
async fn judge(seat: Seat, racer: Seat) {
    seat.run(&["join"]).await.ok();
    assert_eq!(seat.json(&["wait", "--my-turn"]).await.1["yourTurn"], true);
    seat.run(&["send", "start"]).await.ok();
    let mut moves = 0;
    while moves < 9 {
        for message in seat.json(&["wait"]).await.1["messages"].as_array().unwrap() {
            match message["intent"].as_str().unwrap() {
                "question" => drop(
                    seat.run(&[
                        "send",
                        "--type",
                        "answer",
                        "--to",
                        message["sender"]["name"].as_str().unwrap(),
                        "「れ」から",
                    ])
                    .await
                    .ok(),
                ),
                _ => moves += 1,
            }
        }
    }
    let result = ["send", "--type", "result", RESULT];
    let race = ["send", WORDS[9]];
    let (result, race) = tokio::join!(seat.run(&result), racer.run(&race));
    assert!(result.is_ok && matches!(race.code, Some(4 | 5)), "{}{}", result.stderr, race.stderr);
}

async fn game([one, two, three, referee]: [Seat; 4]) {
    tokio::join!(judge(referee.clone(), one.clone()), play(one.clone()), play(two.clone()), play(three.clone()));
    one.is_refused(&["send", WORDS[9]], 4, "conversationEnded").await;

    let expected: Vec<_> = ["start"].iter().chain(&WORDS[..9]).chain(&[RESULT]).copied().collect();
    for seat in [&one, &two, &three, &referee] {
        let log = seat.run(&["log", "--json"]).await.ok();
        let log: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let (private, public): (Vec<_>, Vec<_>) =
            log.iter().filter(|event| event["notice"] != true).partition(|event| event["private"] == true);
        assert_eq!(public.iter().map(|line| line["content"].as_str().unwrap()).collect::<Vec<_>>(), expected);
        let speakers: Vec<_> = public[1..4].iter().map(|line| line["sender"]["name"].as_str().unwrap()).collect();
        assert_eq!(speakers, ["player-1", "player-2", "player-3"]);
        assert_eq!(
            private.len(),
            if ["player-2", "judge"].contains(&seat.name.as_str()) { 2 } else { 0 },
            "{}",
            seat.name
        );
    }
}

#[tokio::test]
async fn four_agents_that_race_to_join_start_one_gateway_which_plays_the_game_and_then_exits() {
    let project = Project::with(CHARTER);
    game(["player-1", "player-2", "player-3", "judge"].map(|name| project.seat(name))).await;
    let log = || std::fs::read_to_string(project.file(".stackchan/gateway.log")).unwrap();
    assert_eq!(log().matches("the venue is open at ws://127.0.0.1:").count(), 1, "{}", log());
    until("the gateway to exit", async || log().contains("\"stopped\"")).await;
    assert!(!log().contains("ERROR") && !project.file(".stackchan/gateway.json").exists());
    assert!(project.run(&["log"]).await.ok().contains(RESULT));
    project.seat("judge").is_refused(&["join"], 4, "conversationEnded").await;
}

#[tokio::test]
async fn the_game_is_the_same_across_two_homeservers() {
    let (mut tokyo, mut osaka) = Site::two().await;
    let write = |venue: &Venue| venue.write("band.yml", &format!("{CHARTER}matrix: {{access: public}}"));
    tokyo.venue.start(&["serve", "--venue", "tokyo", "--charter", &write(&tokyo.venue)]).await;
    let room = tokyo.venue.reports("/conversations/0/room/alias").await;
    write(&osaka.venue);
    osaka.venue.start(&["serve", "--venue", "osaka", "--follow", &room]).await;
    osaka.venue.reports("/conversations/0/room/id").await;
    let mut guest = tokyo.person("guest").await;
    guest.join(&room).await;

    let here = &tokyo.venue;
    let there = &osaka.venue;
    let says_yes = async {
        let asks = async || here.run(&["status"]).await.ok().contains("judge (osaka) asks for the seat judge");
        until("the judge to ask", asks).await;
        here.run(&["talk", "allow", "judge"]).await.ok();
    };
    tokio::join!(
        game([here.seat("player-1"), there.seat("player-2"), here.seat("player-3"), there.seat("judge")]),
        says_yes
    );
    assert_eq!(guest.lines().await.len(), 11);
    let room = Value::from(guest.timeline().await).to_string();
    assert!(
        !room.contains("の次は") && !room.contains("の語につなぐ"),
        "private messages and briefs stay out of the room"
    );
}

#[tokio::test]
async fn a_game_that_is_started_again_is_opened_by_the_judge_and_stays_in_japanese() {
    let venue = Venue::hosting(CHARTER).await;
    let [one, two, three, judge] = ["player-1", "player-2", "player-3", "judge"].map(|name| venue.seat(name));
    for seat in [&one, &two, &three, &judge] {
        seat.run(&["join"]).await.ok();
    }
    let opens = async || {
        assert_eq!(judge.json(&["wait"]).await.1["yourTurn"], true);
        let sent = judge.run(&["send", "start"]).await.ok();
        let mail = one.run(&["wait", "--my-turn"]).await.ok();
        assert_eq!([&sent, mail.lines().last().unwrap()].map(Language::of), [Language::Ja; 2], "{sent}{mail}");
        one.run(&["send", WORDS[0]]).await.ok();
        assert_eq!(judge.reads(&["wait"]).await, [WORDS[0]]);
        mail
    };
    opens().await;
    // It only waits, and so passes.
    judge.run(&["wait", "--timeout", "1s"]).await;
    two.run(&["wait", "--my-turn"]).await.ok();
    judge.run(&["send", "--type", "result", RESULT]).await.ok();
    venue.becomes("/conversations/0/phase", "ended").await;

    venue.run(&["talk", "start", "--again"]).await.ok();
    let mail = opens().await;
    assert!(mail.contains("再開されました") && !mail.contains("終わりました"), "{mail}");
    let log = venue.run(&["log"]).await.ok();
    assert!(log.contains("-- judge passed") && log.contains("終わりました") && !log.contains("<refuse>"), "{log}");
}

/// With no `host`, the judge is never waited for, and a lone player just goes on.
#[tokio::test]
async fn a_charter_of_one_player_and_a_judge_plays_to_an_end() {
    let charter = "band: shiritori-lab\npurpose: しりとりの実験\nrules:\n  - 1語だけ返す\nmembers:\n  - name: player-1\n    role: player\n    \
                   brief: つなぐ\n  - name: judge\n    role: judge\n    brief: 終わりを決める\n";
    let project = Project::with(charter);
    let player = project.seat("player-1");
    let judge = project.seat("judge");
    for seat in [&player, &judge] {
        seat.run(&["join"]).await.ok();
    }
    for word in ["りんご", "ごはん"] {
        player.run(&["wait", "--my-turn"]).await.ok();
        player.run(&["send", "--type", "note", word]).await.ok();
        assert_eq!(judge.reads(&["wait"]).await, [word]);
    }
    assert_eq!(player.json(&["wait", "--my-turn"]).await.1["yourTurn"], true);
    judge.run(&["send", "--type", "result", "「ん」で終わり"]).await.ok();
    player.is_refused(&["send", "びわ"], 4, "conversationEnded").await;
    let last = player.run(&["wait"]).await;
    assert!(last.code == Some(4) && last.stdout.contains("[result] judge: 「ん」で終わり"), "{}", last.stdout);
}

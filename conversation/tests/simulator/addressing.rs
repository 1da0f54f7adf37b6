use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use stackchan_conversation::{Named, addressed};

use crate::sim::{AWAY, HOME, Sim, robot};

/// The cases were written and labelled by a model.
#[test]
fn every_case_gets_its_addressees() {
    for line in include_str!("addressing.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let members = case["members"].as_array().unwrap();
        let names = |member: &Value| {
            let aliases = member["aliases"].as_array().into_iter().flatten();
            Named { names: aliases.chain([&member["name"]]).map(|name| name.as_str().unwrap().to_owned()).collect() }
        };
        let speaker = members.iter().position(|member| member["name"] == case["from"]);
        let found = addressed(&members.iter().map(names).collect::<Vec<_>>(), speaker, case["text"].as_str().unwrap());
        let all = (0..members.len()).filter(|place| Some(*place) != speaker);
        let places = if found.everyone { all.collect() } else { found.names.concat() };
        let got: Value = places.iter().map(|place| members[*place]["name"].clone()).collect();
        assert_eq!(got, case["expected"], "{}: {}", case["text"], found.why);
    }
}

#[test]
fn no_text_or_name_makes_it_panic() {
    let pieces = [
        "あお",
        "ｱｵ",
        "ちゃん",
        "は",
        "の",
        "、",
        ",",
        " ",
        "@",
        "Max",
        "'s",
        "İ",
        "ẞ",
        "ﷺ",
        "\u{200b}",
        "「",
        "\"",
        "?",
        "。",
        "and",
        "みんな",
        "ー",
        "🤖",
        "\n",
        "-",
        ".",
    ];
    let mut rng = StdRng::seed_from_u64(1);
    let mut text =
        |most: usize| (0..rng.random_range(0..most)).map(|_| *pieces.choose(&mut rng).unwrap()).collect::<String>();
    for _ in 0..5000 {
        let members = ["あお".into(), "Max".into(), text(3), text(4)].map(|name| Named { names: vec![name] });
        let found = addressed(&members, None, &text(14));
        assert!(!found.why.is_empty() && found.names.iter().flatten().all(|place| *place < members.len()));
    }
}

#[test]
fn of_two_robots_with_one_name_the_one_that_spoke_last_is_meant() {
    let twin = |id| robot(id).named("ｽﾀｯｸﾁｬﾝ");
    let mut sim = Sim::new(json!({"limits": {"robot_turns": 2}}), &[&[twin("one")], &[twin("two")]]);
    sim.run(20_000);
    let question = sim.person_says("すたっくちゃん、もう一回言って", None);
    sim.run_until(|sim| sim.answer_to(AWAY, &question).is_some());
    assert_eq!(sim.answer_to(AWAY, &question).unwrap().sender.id.as_str(), "two");
    assert_eq!(sim.lines(HOME)[1].sender.id.as_str(), "@1/two");
}

#[test]
fn several_addressees_or_everyone_answer_in_turn_and_one_who_is_talked_about_does_not() {
    let cases = [
        ("さくらちゃんとみどりちゃん、自己紹介して", vec!["さくら", "みどり"]),
        ("みなさん、好きな色は？", vec!["みどり", "あお", "さくら"]),
        ("あおくん、さくらちゃんの話どうだった？", vec!["あお"]),
        ("ありがとう、みどりちゃん。さくらちゃんはどう思う？", vec!["さくら"]),
    ];
    for (text, expected) in cases {
        let home = [robot("midori").named("みどり"), robot("ao").named("あお")];
        let mut sim = Sim::new(json!({"limits": {"robot_turns": 0}}), &[&home, &[robot("sakura").named("さくら")]]);
        sim.run(1000);
        sim.person_says(text, None);
        sim.run(60_000);
        assert_eq!(sim.speakers(HOME)[1..], expected, "{text}");
    }
}

use stackchan_bridge::local_synapse::Installation;

use crate::rig::Process;

async fn start(args: &[&str], variables: &[(&str, &str)]) -> Process {
    Installation::ensure(|_| {}).await.expect("this test needs Synapse; `scripts/test` installs what that takes");
    Process::start(&[&["demo", "--no-open"], args].concat(), variables)
}

#[tokio::test]
async fn it_exits_once_enough_lines_were_heard_at_both_venues() {
    let mut demo = start(&["--turns", "6", "--language", "ja"], &[]).await;
    assert!(demo.exit().await.success());
    let output = demo.output();
    // Who speaks in so few lines depends on how soon the second venue is in step. The next test waits for it to speak.
    let expected = ["Homeserver", "Password", "#_stackchan_tokyo_lobby:", "[tokyo] ", "(longestSilent)"];
    assert!(expected.iter().all(|words| output.contains(words)), "{output}");
    assert!(output.ends_with("6 lines were heard at both venues.\n"), "{output}");
}

#[cfg(unix)]
#[tokio::test]
async fn a_typed_line_is_answered_and_no_homeserver_outlives_the_demo() {
    use crate::rig::{http, until};

    for signal in ["INT", "KILL"] {
        let scratch = tempfile::tempdir().unwrap();
        let mut demo = start(&["--language", "en"], &[("TMPDIR", scratch.path().to_str().unwrap())]).await;
        // Until then a busy machine may not have brought the second venue into step.
        demo.prints("[osaka]").await;
        demo.type_line("@Kiiro are you there?").await;
        demo.prints("[matrix] guest (person): @Kiiro are you there?").await;
        let is_answer = |line: &str| line.starts_with("[osaka] Kiiro (explicitAddress)") && line.contains("guest");
        until("the answer", async || demo.output().lines().any(is_answer)).await;

        let output = demo.output();
        let homeserver = output.split_whitespace().find(|word| word.starts_with("http://")).unwrap();
        let is_up = async || http().get(homeserver).send().await.is_ok();
        assert!(is_up().await);
        demo.signal(signal).await;
        assert_eq!(demo.exit().await.success(), signal == "INT");
        until("the homeserver to go", async || !is_up().await).await;
        assert_eq!(std::fs::read_dir(&scratch).unwrap().count(), usize::from(signal == "KILL"));
    }
}

#[cfg(unix)]
#[tokio::test]
async fn without_synapse_it_says_why_and_runs_one_venue_whose_stage_it_opens() {
    let cache = tempfile::tempdir().unwrap();
    let browser = cache.path().join("browser");
    std::fs::write(&browser, "#!/bin/sh\necho \"$1\" >\"$0.opened\"").unwrap();
    std::fs::set_permissions(&browser, std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
    let variables = [
        ("STACKCHAN_CACHE", cache.path().to_str().unwrap()),
        ("STACKCHAN_PYTHON", "no-such-python"),
        ("BROWSER", browser.to_str().unwrap()),
    ];
    let mut demo = Process::start(&["demo", "--turns", "4", "--language", "en"], &variables);
    demo.prints("[tokyo]").await;
    demo.type_line("@Midori hello").await;
    assert!(demo.exit().await.success());
    let output = demo.output();
    assert!(output.contains("Synapse cannot be used here") && output.contains("Midori (explicitAddress)"), "{output}");
    let opened = std::fs::read_to_string(browser.with_extension("opened")).unwrap();
    assert!(opened.contains("/stage#key=") && output.contains(&opened), "{opened}");
}

fn charter(name: &str) -> String {
    format!("{}/charters/{name}.yml", env!("CARGO_MANIFEST_DIR"))
}

/// For a charter whose point needs no second venue. Starting two Synapses is most of a demo's work.
fn start_on_one_venue(name: &str, empty: &tempfile::TempDir) -> Process {
    let variables = [("STACKCHAN_CACHE", empty.path().to_str().unwrap()), ("STACKCHAN_PYTHON", "no-such-python")];
    Process::start(&["demo", "--no-open", "--charter", &charter(name)], &variables)
}

#[tokio::test]
async fn the_talk_show_is_led_by_the_system_voice() {
    let cache = tempfile::tempdir().unwrap();
    let demo = start_on_one_venue("talk-show", &cache);
    demo.prints("司会: 続いての話題は「持ち主の自慢」です。").await;
    demo.prints("(topicPlan): 毎朝ほこりを払ってくれます。").await;
}

#[tokio::test]
async fn at_the_hotel_desk_the_right_robot_wins_each_question() {
    let demo = start(&["--charter", &charter("hotel-desk")], &[]).await;
    for answer in [
        "[osaka] Sakura (capabilityMatch): Turn left",
        "Midori (capabilityMatch): Check-out",
        "Ao (capabilityMatch): すぐに",
    ] {
        demo.prints(answer).await;
    }
}

#[tokio::test]
async fn the_team_revises_its_plan_and_shuts_down_only_on_a_person_s_yes() {
    let mut demo = start(&["--charter", &charter("team")], &[]).await;
    demo.prints("Waiting for a person's answer").await;
    demo.type_line("!sc approve R-001").await;
    assert!(demo.exit().await.success());
    let output = demo.output();
    let states: Vec<_> =
        output.lines().filter_map(|line| line.split_once("R-")?.1.split_once("):")).map(|(state, _)| state).collect();
    let plan =
        ["pending", "rejected", "pending", "approved", "running", "completed"].map(|state| format!("1001 {state}"));
    let shutdown = ["pending", "approved", "running", "completed"].map(|state| format!("001 {state}"));
    assert_eq!(states, [&plan[..], &shutdown].concat(), "{output}");
}

#[tokio::test]
async fn a_charter_with_no_directions_gets_robots_that_make_small_talk() {
    let cache = tempfile::tempdir().unwrap();
    let demo = start_on_one_venue("booth", &cache);
    // Each robot introduces itself, and then they answer one another.
    let cast = ["みどり", "あお", "さくら", "きいろ"];
    let lines = crate::rig::eventually("all to speak, and one to be answered", async || {
        let output = demo.output();
        let spoken = output.lines().filter_map(|line| line.split_once("] ")?.1.split_once("): "));
        let lines: Vec<_> = spoken.map(|(who, text)| (who.to_owned(), text.to_owned())).collect();
        let have_all_spoken = cast.iter().all(|name| lines.iter().any(|(who, _)| who.starts_with(name)));
        let has_an_answer = lines.iter().any(|(who, _)| who.ends_with("(explicitAddress"));
        (have_all_spoken && has_an_answer).then_some(lines)
    })
    .await;
    for name in cast {
        let first = lines.iter().find(|(who, _)| who.starts_with(name));
        assert!(first.is_some_and(|(_, text)| text.contains(name)), "{name} gave no introduction: {lines:?}");
    }
    assert!(lines.iter().all(|(_, text)| !text.is_ascii()), "the charter's language is Japanese: {lines:?}");
}

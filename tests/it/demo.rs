use stackchan_bridge::local_synapse::Installation;

use crate::rig::Process;

async fn start(args: &[&str], variables: &[(&str, &str)]) -> Process {
    Installation::ensure(|_| {}).await.expect("this test needs Synapse; `scripts/test` installs what that takes");
    Process::start(&[&["demo"], args].concat(), variables)
}

#[tokio::test]
async fn it_exits_once_enough_lines_were_heard_at_both_venues() {
    let mut demo = start(&["--turns", "6", "--language", "ja"], &[]).await;
    assert!(demo.exit().await.success());
    let output = demo.output();
    let expected =
        ["Homeserver", "Password", "#_stackchan_tokyo_lobby:", "[osaka] さくら (longestSilent)", "(explicitAddress)"];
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
        demo.prints("[tokyo]").await;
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

#[tokio::test]
async fn without_synapse_it_says_why_and_runs_one_venue() {
    let cache = tempfile::tempdir().unwrap();
    let variables = [("STACKCHAN_CACHE", cache.path().to_str().unwrap()), ("STACKCHAN_PYTHON", "no-such-python")];
    let mut demo = Process::start(&["demo", "--turns", "4", "--language", "en"], &variables);
    demo.prints("[tokyo]").await;
    demo.type_line("@Midori hello").await;
    assert!(demo.exit().await.success());
    let output = demo.output();
    assert!(output.contains("Synapse cannot be used here") && output.contains("Midori (explicitAddress)"), "{output}");
}

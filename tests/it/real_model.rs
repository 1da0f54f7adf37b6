//! A real llama.cpp server with a real, very small model.

use serde_json::json;
use stackchan_bridge::local_synapse::free_port;

use crate::rig::{Process, Venue, http, until};

const SCRIPT: &str = "
language: en
robots: [{ name: Midori }]
notes: The kit costs 89 dollars.
questions:
  - { visitor: A, ask: 'How much does the kit cost?', expect: ['89'] }
  - { visitor: B, ask: 'Which colour is the kit?', expect: ['no such colour'] }
";

#[tokio::test]
async fn llama_cpp_is_found_and_a_rehearsal_on_it_finds_the_fact_that_the_notes_have_and_misses_the_one_that_they_lack()
{
    let port = free_port().unwrap().to_string();
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/chat-model");
    // With more threads than free cores, each waits for the others at every step.
    let server = Process::start_other(program, &[&port], &[("LLAMA_THREADS", "1")]);
    let url = format!("http://127.0.0.1:{port}");
    until("llama.cpp, which `scripts/test` installs", async || {
        assert!(!server.output().contains("This needs llama-server"), "{}", server.output());
        http().get(format!("{url}/health")).send().await.is_ok_and(|answer| answer.status() == 200)
    })
    .await;
    let looking = Venue::configured(&format!("[find]\nollama = 0\nlm_studio = 0\nllama_cpp = {port}"), "band: a").await;
    let found = looking.operate(json!({"action": "findMinds"})).await;
    assert!(found[0]["title"] == "llama.cpp" && found[0]["models"][0].as_str().unwrap().contains("SmolLM2"), "{found}");

    let venue = Venue::new();
    venue.write("config.toml", &format!("[[ghost]]\nname = 'smol'\nurl = '{url}'\nspeaking_seconds = 4\noptions = {{ temperature = 0, max_tokens = 30 }}"));
    venue.write("band.yml", "band: booth\nlimits: { turn_timeout_ms: 80000 }");
    let script = venue.write("script.yml", &format!("charter: band.yml{SCRIPT}"));
    venue.run(&["rehearse", &script, "--ghost", "small"]).await.fails_with("named small. It has: smol");
    let report = venue.run(&["rehearse", &script]).await.ok();
    let row = |label: &str| report.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap().trim();
    assert_eq!(
        [row("Expected facts"), row("Lost turns"), row("Share of turns")],
        ["1/2 (50%)", "0/2 (0%)", "Midori 100%"],
        "{report}"
    );
    assert!(row("Tokens").split(' ').next().unwrap().parse::<u64>().unwrap() > 200, "{report}");
}

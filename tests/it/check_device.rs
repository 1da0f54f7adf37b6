use serde_json::json;
use stackchan_bridge::local_synapse::free_port;

use crate::rig::{Device, Process, Python, hello, tool};

async fn examiner(patience: &str) -> (Process, String) {
    let address = format!("127.0.0.1:{}", free_port().unwrap());
    let examiner = Process::start(&["check-device", "--listen", &address, "--patience", patience], &[]);
    examiner.prints("Point the device").await;
    (examiner, format!("ws://{address}/conversation"))
}

#[tokio::test]
async fn the_c_client_keeps_every_rule() {
    let build = tempfile::tempdir().unwrap();
    tool("make", &["-C", "firmware/c", "device", &format!("BUILD={}", build.path().display())], "").await.ok();
    let (mut examiner, url) = examiner("30").await;
    let program = build.path().join("host_device");
    let relay = concat!(env!("CARGO_MANIFEST_DIR"), "/firmware/c/tests/relay.py");
    let _device =
        Process::start_other(&Python::interpreter(), &[relay, &url, "--program", program.to_str().unwrap()], &[]);
    assert!(examiner.exit().await.success());
    assert!(examiner.output().contains("keeps all 17 rules"), "{}", examiner.output());
}

#[tokio::test]
async fn each_rule_that_a_careless_device_breaks_is_reported() {
    let (mut examiner, url) = examiner("2").await;
    let mut greeting = hello("careless");
    greeting["card"]["capabilities"] = json!({"ghost": true, "shell": true});
    for secret in ["first", "second"] {
        greeting["secret"] = secret.into();
        let mut device = Device::greeting(&url, &greeting).await;
        while let Some(frame) = device.receive_anything().await {
            let line = |decision| json!({"type": "event", "event": {"conversationId": "check", "eventId": "1", "decisionId": decision, "content": "hi"}});
            match frame["type"].as_str().unwrap() {
                "pending" => device.send(&json!({"type": "join", "conversationId": "lobby"})).await,
                "invite" => device.send_raw("{'type': 'join'}").await,
                "event" => device.send(&line(&json!(null))).await,
                "turn" => device.send(&line(&frame["decision"]["decisionId"])).await,
                _ => {}
            }
        }
    }
    assert_eq!(examiner.exit().await.code(), Some(1));
    let report = examiner.output();
    let verdict =
        |words: &str| report.lines().find(|line| line.contains(words)).unwrap_or_else(|| panic!("{words}: {report}"));
    let broken = [
        "valid JSON",
        "while it is pending",
        "answers invite",
        "no line without a turn",
        "Event ids",
        "answers play",
        "as large as",
        "waits before",
        "same agentId",
        "resends",
    ];
    assert!(broken.into_iter().all(|words| verdict(words).starts_with("FAIL")), "{report}");
    assert!(
        ["valid hello", "pings", "ignores unknown", "answers a turn", "It reconnects"]
            .into_iter()
            .all(|words| verdict(words).starts_with("ok")),
        "{report}"
    );
}

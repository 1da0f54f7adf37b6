//! A program in tests/clients that takes one JSON command a line.

use std::{path::Path, process::Stdio};

use serde_json::Value;
use stackchan_bridge::local_synapse::Account;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
    time::timeout,
};

use super::{PATIENCE, Site};

pub(super) const INSTALL: &str =
    "this test needs Node 20, `npm ci` in tests/clients, and Chromium; `scripts/test` installs them";

pub(super) struct Script {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

pub(super) fn node(script: &str, site: &Site, account: &Account) -> Command {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/clients");
    assert!(folder.join("node_modules").exists(), "{INSTALL}");
    let mut command = Command::new("node");
    command.arg(folder.join(script)).args([&site.synapse.url(), &account.user_id]);
    command.env("PASSWORD", &account.password).kill_on_drop(true);
    command
}

impl Script {
    pub(super) fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect(INSTALL);
        Self { answers: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    pub(super) async fn ask(&mut self, what: &str, mut fields: Value) -> Result<Value, String> {
        fields["do"] = what.into();
        self.child.stdin.as_mut().unwrap().write_all(format!("{fields}\n").as_bytes()).await.unwrap();
        self.answer().await
    }

    pub(super) async fn answer(&mut self) -> Result<Value, String> {
        let line = timeout(PATIENCE, self.answers.next_line()).await.unwrap().unwrap().expect("the script has ended");
        let mut answer: Value = serde_json::from_str(&line).unwrap();
        answer["error"].as_str().map(str::to_owned).map_or_else(|| Ok(answer["ok"].take()), Err)
    }
}

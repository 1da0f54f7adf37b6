//! The programs in tests/agents, which talk in lines of JSON.

use std::process::Stdio;

use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
    time::timeout,
};

use super::PATIENCE;

const INSTALL: &str = "this test needs tests/agents/requirements.txt in the Python that AGENTS_PYTHON names; \
                       `scripts/test` sees to that";

pub(crate) struct Python {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Python {
    pub(crate) fn start(script: &str, args: &[&str]) -> Self {
        let mut command = Command::new(Self::interpreter());
        command.arg(Self::script(script)).args(args).kill_on_drop(true);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect(INSTALL);
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// Runs one to its end, and returns what it printed.
    pub(crate) async fn run(script: &str, args: &[&str], input: &str) -> String {
        super::tool(&Self::interpreter(), &[&[Self::script(script).as_str()], args].concat(), input).await.ok()
    }

    pub(crate) fn interpreter() -> String {
        std::env::var("AGENTS_PYTHON")
            .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/target/test-tools/agents/bin/python").into())
    }

    pub(crate) fn script(name: &str) -> String {
        format!("{}/tests/agents/{name}", env!("CARGO_MANIFEST_DIR"))
    }

    /// Skips to the next line that has something at this JSON pointer.
    pub(crate) async fn next(&mut self, pointer: &str) -> Value {
        loop {
            if let Some(found) = self.json().await.pointer(pointer) {
                return found.clone();
            }
        }
    }

    pub(crate) async fn line(&mut self) -> String {
        timeout(PATIENCE, self.lines.next_line()).await.expect("it printed nothing").unwrap().expect(INSTALL)
    }

    pub(crate) async fn json(&mut self) -> Value {
        serde_json::from_str(&self.line().await).unwrap()
    }

    pub(crate) async fn tell(&mut self, request: Value) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{request}\n").as_bytes()).await.unwrap();
    }

    pub(crate) async fn ask(&mut self, request: Value) -> Value {
        self.tell(request).await;
        self.json().await
    }
}

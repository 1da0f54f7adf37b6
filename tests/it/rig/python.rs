//! The programs in tests/agents, which talk in lines of JSON.

use std::{path::Path, process::Stdio};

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
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let installed = || root.join("target/test-tools/agents/bin/python").into();
        let mut command = Command::new(std::env::var_os("AGENTS_PYTHON").unwrap_or_else(installed));
        command.arg(root.join("tests/agents").join(script)).args(args).kill_on_drop(true);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect(INSTALL);
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    pub(crate) async fn line(&mut self) -> String {
        timeout(PATIENCE, self.lines.next_line()).await.expect("it printed nothing").unwrap().expect(INSTALL)
    }

    pub(crate) async fn json(&mut self) -> Value {
        serde_json::from_str(&self.line().await).unwrap()
    }

    pub(crate) async fn ask(&mut self, request: Value) -> Value {
        self.child.stdin.as_mut().unwrap().write_all(format!("{request}\n").as_bytes()).await.unwrap();
        self.json().await
    }
}

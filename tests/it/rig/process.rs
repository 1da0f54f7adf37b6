use std::{
    fs,
    process::{ExitStatus, Stdio},
};

use tempfile::NamedTempFile;
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
    time::timeout,
};

use super::{PATIENCE, until};

const INSTALL: &str = "this test needs a program that is not on PATH; `scripts/test` installs it";

/// A running program, which is killed when this is dropped.
pub(crate) struct Process {
    child: Child,
    output: NamedTempFile,
}

pub(crate) struct Finished {
    pub(crate) is_ok: bool,
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// Runs a command to its end.
pub(crate) async fn run(args: &[&str]) -> Finished {
    run_with_input(args, "").await
}

pub(super) async fn run_with_input(args: &[&str], input: &str) -> Finished {
    finish(command(args), input).await
}

pub(super) async fn finish(mut command: Command, input: &str) -> Finished {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect(INSTALL);
    // It may end without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes()).await;
    let output = timeout(PATIENCE * 2, child.wait_with_output()).await.expect("the command did not end").unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        is_ok: output.status.success(),
        code: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

pub(crate) fn binary() -> String {
    std::env::var("BRIDGE_BINARY").unwrap_or(env!("CARGO_BIN_EXE_stackchan-bridge").into())
}

/// Runs another program to its end, in the repository's root.
pub(crate) async fn tool(program: &str, args: &[&str], input: &str) -> Finished {
    let mut command = without_settings(program, args);
    command.current_dir(env!("CARGO_MANIFEST_DIR")).env("STACKCHAN_BRIDGE", binary());
    finish(command, input).await
}

pub(super) fn command(args: &[&str]) -> Command {
    without_settings(&binary(), args)
}

fn without_settings(program: &str, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    // A developer's own settings may name a real homeserver.
    let is_setting =
        |name: &str| name.starts_with("STACKCHAN_") && !["STACKCHAN_CACHE", "STACKCHAN_PYTHON"].contains(&name);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_setting)) {
        command.env_remove(name);
    }
    command.args(args).kill_on_drop(true);
    command
}

impl Finished {
    pub(crate) fn ok(self) -> String {
        assert!(self.is_ok, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    pub(crate) fn fails_with(self, words: &str) {
        assert!(!self.is_ok && self.stderr.contains(words), "expected {words:?} in: {}", self.stderr);
    }
}

impl Process {
    pub(crate) fn start(args: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::start_other(&binary(), args, variables)
    }

    pub(crate) fn start_other(program: &str, args: &[&str], variables: &[(&str, &str)]) -> Self {
        let output = NamedTempFile::new().unwrap();
        let file = || fs::File::options().append(true).open(output.path()).unwrap();
        let mut command = without_settings(program, args);
        command.envs(variables.iter().copied()).stdin(Stdio::piped()).stdout(file()).stderr(file());
        Self { child: command.spawn().expect(INSTALL), output }
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id().unwrap()
    }

    /// Standard output and standard error so far.
    pub(crate) fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path()).unwrap()).into_owned()
    }

    pub(crate) async fn prints(&self, words: &str) {
        until(&format!("the output {words:?}"), async || self.output().contains(words)).await;
    }

    pub(crate) async fn type_line(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    pub(crate) async fn exit(&mut self) -> ExitStatus {
        timeout(PATIENCE * 2, self.child.wait()).await.expect("the process did not end").unwrap()
    }

    /// As a crash or a power cut would.
    pub(crate) async fn kill(&mut self) {
        self.child.kill().await.unwrap();
    }

    #[cfg(unix)]
    pub(crate) async fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- output of stackchan-bridge ---\n{}", self.output());
        }
    }
}

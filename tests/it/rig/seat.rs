//! Agents at a shell, each command a process of its own.

use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use super::{
    Venue,
    process::{Finished, command, finish},
};

/// A working folder with a band.yml, and a home folder in which no venue runs.
pub(crate) struct Project(TempDir);

#[derive(Clone)]
pub(crate) struct Seat {
    pub(crate) name: String,
    working_folder: PathBuf,
    flags: Vec<String>,
}

impl Project {
    pub(crate) fn with(charter: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        std::fs::write(project.file("band.yml"), charter).unwrap();
        project
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn seat(&self, name: &str) -> Seat {
        Seat { name: name.to_owned(), working_folder: self.file("."), flags: Vec::new() }
    }

    /// As an agent elsewhere would, with these flags.
    pub(crate) fn seat_with(&self, name: &str, flags: &[&str]) -> Seat {
        Seat { flags: flags.iter().map(ToString::to_string).collect(), ..self.seat(name) }
    }

    pub(crate) async fn run(&self, args: &[&str]) -> Finished {
        self.seat("").run_plain(args, "").await
    }
}

impl Venue {
    pub(crate) fn seat(&self, name: &str) -> Seat {
        Seat {
            name: name.to_owned(),
            working_folder: self.path().to_owned(),
            flags: vec!["--dir".into(), self.dir().into()],
        }
    }
}

impl Seat {
    pub(crate) async fn run(&self, args: &[&str]) -> Finished {
        self.run_with_input(args, "").await
    }

    pub(crate) async fn run_with_input(&self, args: &[&str], input: &str) -> Finished {
        let flags = self.flags.iter().map(String::as_str);
        self.run_plain(&args.iter().copied().chain(["--as", &self.name]).chain(flags).collect::<Vec<_>>(), input).await
    }

    /// The exit code, and what `--json` prints.
    pub(crate) async fn json(&self, args: &[&str]) -> (i32, Value) {
        let done = self.run(&[args, &["--json"]].concat()).await;
        (
            done.code.unwrap(),
            serde_json::from_str(&done.stdout).unwrap_or_else(|_| panic!("{}{}", done.stdout, done.stderr)),
        )
    }

    /// The text of each message that is no notice.
    pub(crate) async fn reads(&self, args: &[&str]) -> Vec<String> {
        let (code, mail) = self.json(args).await;
        assert_eq!(code, 0, "{mail}");
        let messages = mail["messages"].as_array().unwrap().iter().filter(|message| message["notice"] != true);
        messages.map(|message| message["content"].as_str().unwrap().to_owned()).collect()
    }

    pub(crate) async fn is_refused(&self, args: &[&str], exit_code: i32, code: &str) {
        let (exited, answer) = self.json(args).await;
        assert_eq!((exited, answer["error"]["code"].as_str()), (exit_code, Some(code)), "{answer}");
    }

    async fn run_plain(&self, args: &[&str], input: &str) -> Finished {
        let mut command = command(args);
        command.current_dir(&self.working_folder).env("HOME", &self.working_folder).env_remove("XDG_DATA_HOME");
        // A gateway that a command starts must not outlive the test for long.
        command.env("STACKCHAN_GATEWAY_IDLE_EXIT", "5s");
        finish(command, input).await
    }
}

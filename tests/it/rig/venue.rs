use std::path::Path;

use serde_json::Value;
use stackchan_bridge::local_synapse::{Account, free_port};
use tempfile::TempDir;

use super::{
    Habits, Process, Robot, binary, eventually, http,
    process::{Finished, run_with_input},
    run, until,
};

pub(crate) const JOIN_CODE: &str = "open-sesame";

/// A folder, and the gateway that runs in it.
pub(crate) struct Venue {
    folder: TempDir,
    pub(crate) port: u16,
    args: Vec<String>,
    pub(crate) variables: Vec<(&'static str, &'static str)>,
    /// What the gateway runs as. Commands are always of this build.
    pub(crate) program: String,
    process: Option<Process>,
}

impl Venue {
    pub(crate) fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            port: free_port().unwrap(),
            args: Vec::new(),
            variables: Vec::new(),
            program: binary(),
            process: None,
        }
    }

    /// A LAN-only venue that hosts this charter.
    pub(crate) async fn hosting(charter: &str) -> Self {
        let mut venue = Self::new();
        venue.start(&["serve", "--charter", &venue.write("band.yml", charter)]).await;
        venue
    }

    /// The same, with this as its config.toml.
    pub(crate) async fn configured(config: &str, charter: &str) -> Self {
        let mut venue = Self::new();
        venue.write("config.toml", config);
        venue.variables.push(("SERVICE_TOKEN", "a-secret-token"));
        venue.start(&["serve", "--charter", &venue.write("band.yml", charter)]).await;
        venue
    }

    /// Waits until `robots` prints this.
    pub(crate) async fn lists(&self, words: &str) {
        until(&format!("robots to list {words:?}"), async || self.run(&["robots"]).await.ok().contains(words)).await;
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn dir(&self) -> &str {
        self.path().to_str().unwrap()
    }

    /// Returns the file's path.
    pub(crate) fn write(&self, name: &str, text: &str) -> String {
        std::fs::write(self.path().join(name), text).unwrap();
        self.path().join(name).to_str().unwrap().to_owned()
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub(crate) fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from:?}");
        self.write(name, &text.replace(from, to));
    }

    /// `args` starts with `serve` or `gateway`.
    pub(crate) async fn start(&mut self, args: &[&str]) {
        let listen = format!("127.0.0.1:{}", self.port);
        let common = ["--dir", self.dir(), "--listen", &listen, "--join-code", JOIN_CODE, "--no-mdns"];
        self.args = args.iter().chain(&common).map(ToString::to_string).collect();
        self.restart().await;
    }

    /// Kills it if it runs, and starts it as before.
    pub(crate) async fn restart(&mut self) {
        self.kill().await;
        self.process = Some(Process::start_other(
            &self.program,
            &self.args.iter().map(String::as_str).collect::<Vec<_>>(),
            &self.variables,
        ));
        let client = http();
        let url = format!("http://127.0.0.1:{}/health/ready", self.port);
        until("the gateway", async || client.get(&url).send().await.is_ok_and(|answer| answer.status() == 200)).await;
    }

    pub(crate) async fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().await;
        }
    }

    pub(crate) fn process(&self) -> &Process {
        self.process.as_ref().unwrap()
    }

    pub(crate) fn url(&self) -> String {
        format!("ws://127.0.0.1:{}/conversation", self.port)
    }

    /// Starts a brisk robot, and waits until it has joined.
    pub(crate) async fn robot(&self, id: &str) -> Robot {
        let has_matrix = !self.status().await["link"].is_null();
        let robot = Robot::start(&self.url(), id, if has_matrix { Habits::STEADY } else { Habits::BRISK });
        until(&format!("{id} to join"), async || !robot.frames("joined").is_empty()).await;
        robot
    }

    pub(crate) async fn run(&self, args: &[&str]) -> Finished {
        run(&[args, &["--dir", self.dir()]].concat()).await
    }

    pub(crate) async fn run_with_input(&self, args: &[&str], input: &str) -> Finished {
        run_with_input(&[args, &["--dir", self.dir()]].concat(), input).await
    }

    /// A folder that is signed in to the account.
    pub(crate) async fn signed_in(homeserver: &str, account: &Account) -> Self {
        let venue = Self::new();
        let password = format!("{}\n", account.password);
        venue.run_with_input(&["login", &account.user_id, "--homeserver", homeserver], &password).await.ok();
        venue
    }

    /// Asks it to stop, as a service manager does.
    #[cfg(unix)]
    pub(crate) async fn stop(&mut self) -> Process {
        let mut process = self.process.take().unwrap();
        process.signal("TERM").await;
        assert!(process.exit().await.success());
        process
    }

    pub(crate) async fn get(&self, path: &str) -> reqwest::Response {
        http().get(format!("http://127.0.0.1:{}{path}", self.port)).send().await.unwrap()
    }

    pub(crate) fn token(&self) -> String {
        serde_json::from_str::<Value>(&self.read("gateway.json")).unwrap()["token"].as_str().unwrap().to_owned()
    }

    /// Posts a command, a query or an action of the set-up, and returns the status and the answer.
    pub(crate) async fn call(&self, token: &str, body: Value) -> (u16, Value) {
        let route = ["query", "command"].into_iter().find(|route| body[route].is_string()).unwrap_or("setup");
        let request = http().post(format!("http://127.0.0.1:{}/api/v1/{route}", self.port));
        let answer = request.bearer_auth(token).json(&body).send().await.unwrap();
        (answer.status().as_u16(), answer.json().await.unwrap())
    }

    /// The same as the operator, for what must succeed.
    pub(crate) async fn operate(&self, body: Value) -> Value {
        let (status, answer) = self.call(&self.token(), body).await;
        assert_eq!(status, 200, "{answer}");
        answer
    }

    /// A new link to the room of its first conversation.
    pub(crate) async fn link(&self) -> String {
        self.becomes("/link/up", true).await;
        self.operate(serde_json::json!({"command": "makeLink"})).await["url"].as_str().unwrap().to_owned()
    }

    /// The secret in the link to the page `stage` or `robot`.
    pub(crate) async fn secret_of(&self, page: &str) -> String {
        let links = self.operate(serde_json::json!({"query": "links"})).await;
        links[page]["url"].as_str().unwrap().split_once('=').unwrap().1.to_owned()
    }

    pub(crate) async fn metric(&self, name: &str) -> f64 {
        let text = self.get("/metrics").await.text().await.unwrap();
        let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok());
        value.unwrap_or_else(|| panic!("no {name} in {text}"))
    }

    pub(crate) async fn becomes(&self, pointer: &str, value: impl Into<Value>) {
        let value = value.into();
        until(&format!("{pointer} to be {value}"), async || self.status().await.pointer(pointer) == Some(&value)).await;
    }

    pub(crate) async fn says(&self, text: &str) {
        self.run(&["talk", "say", text]).await.ok();
    }

    pub(crate) async fn records(&self, line: &str) {
        until(&format!("the line {line:?}"), async || self.lines().await.iter().any(|recorded| recorded == line)).await;
    }

    /// From the API, since tests ask it many times a second, and the command would be a process each time.
    pub(crate) async fn status(&self) -> Value {
        self.operate(serde_json::json!({"query": "status"})).await
    }

    /// Waits until the status has something at this JSON pointer.
    pub(crate) async fn reports(&self, pointer: &str) -> String {
        eventually(pointer, async || Some(self.status().await.pointer(pointer)?.as_str()?.to_owned())).await
    }

    pub(crate) async fn log(&self) -> Vec<Value> {
        self.run(&["log", "--json"]).await.ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The text of every line in the record.
    pub(crate) async fn lines(&self) -> Vec<String> {
        let events = if self.process.is_some() { self.events_by_the_api().await } else { None };
        let events = match events {
            Some(events) => events,
            None => self.log().await,
        };
        // Whatever way an honest line has come, and whatever was killed meanwhile, its signature holds.
        assert_eq!(events.iter().find(|event| event["signed"] == "wrong"), None);
        let lines = events.into_iter().filter(|event| event["act"] == "inform");
        lines.filter_map(|line| line["content"].as_str().map(str::to_owned)).collect()
    }

    /// Tests ask for the lines many times a second, and the command would be a process each time.
    async fn events_by_the_api(&self) -> Option<Vec<Value>> {
        let mut events = Vec::new();
        let mut after = Value::from(0);
        loop {
            let request = http().post(format!("http://127.0.0.1:{}/api/v1/query", self.port)).bearer_auth(self.token());
            let answer = request.json(&serde_json::json!({"query": "log", "after": after})).send().await.ok()?;
            let page: Value = answer.json().await.ok()?;
            let records = page["records"].as_array()?;
            let Some(last) = records.last() else { return Some(events) };
            after = last["number"].clone();
            events.extend(records.iter().filter_map(|record| record.get("event").cloned()));
        }
    }
}

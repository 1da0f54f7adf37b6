//! `rehearse`: the owner's own ghost and voice, in a venue that exists only for this, before scripted visitors.

mod report;
mod script;
mod shell;

use std::{
    net::Ipv4Addr,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use stackchan_conversation::{Entry, Question};
use stackchan_gateway::api::{Command, NotesOwner, RobotChange};
use stackchan_protocol::{AgentId, Charter, ConversationEvent, EventId, Phase, StackChanAgentCard};
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use self::{report::Report, script::Script};
use crate::{
    config::{Config, Gateway},
    folder::{Folder, FolderArg},
    node::Node,
    operator_client::OperatorClient,
    process::{printable, say, say_row, start_logging, stop_signal},
    words::words,
};

const LABEL_WIDTH: usize = 21;
const LOOK_EVERY: Duration = Duration::from_millis(50);
const ARRIVAL: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub(crate) struct Args {
    script: Option<PathBuf>,
    #[arg(long, value_name = "NAME")]
    ghost: Option<String>,
    #[arg(long, conflicts_with_all = ["script", "ghost"])]
    example: bool,
    #[command(flatten)]
    dir: FolderArg,
}

struct Rehearsal {
    client: OperatorClient,
    charter: Charter,
    first_sound: watch::Sender<Option<Instant>>,
    /// The number of the last entry that has been read.
    read_through: u64,
    report: Report,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    if args.example {
        return say(script::example(crate::words::language()).trim_end());
    }
    let script = Script::read(args.script.as_deref())?;
    let mut charter = script.charter()?;
    charter.limits.robot_turns = 0;
    charter.limits.rest_ms = None;
    charter.manners.fillers = false;
    let config = apart_from_the_world(Config::load(&args.dir.nearest()?)?);
    start_logging(&config.log)?;
    let scratch = tempfile::tempdir()?;
    let folder = Folder(scratch.path().to_owned());
    let node = Node::open(&folder, config, vec![charter.clone()], None).await?;
    let minds = node.services().minds.clone();
    let ghost = minds.iter().find(|ghost| args.ghost.as_ref().is_none_or(|name| *name == ghost.name));
    let ghost = ghost.with_context(|| match &args.ghost {
        Some(name) if minds.iter().next().is_some() => {
            let names = Vec::from_iter(minds.iter().map(|ghost| ghost.name.as_str())).join(", ");
            words!("cli-rehearse-other-ghosts", name, names)
        }
        _ => words!("cli-rehearse-no-ghost"),
    })?;
    say(words!("cli-rehearse-loading", name = ghost.name))?;
    let language = charter.language.unwrap_or(node.services().language);
    ghost.model.try_a_turn(language).await.map_err(|why| anyhow!("{}: {why}", ghost.name))?;

    let first_sound = watch::Sender::new(None);
    let mut shells = JoinSet::new();
    let agents = (1..=script.robots.len())
        .map(|number| format!("robot-{number}").parse())
        .collect::<Result<Vec<AgentId>, _>>()?;
    for (agent, robot) in agents.iter().zip(&script.robots) {
        let card = StackChanAgentCard::new(agent.clone(), &robot.name);
        shells.spawn(shell::run(node.local_door(), card, node.services().voices.clone(), first_sound.clone()));
    }
    let client = OperatorClient::in_folder(&folder)?;
    let mut rehearsal = Rehearsal { client, charter, first_sound, read_through: 0, report: Report::default() };
    let play = async {
        rehearsal.cast(&script, &agents, &ghost.name).await?;
        rehearsal.play(&script).await
    };
    let stop = stop_signal()?;
    tokio::select! {
        ended = node.run(CancellationToken::new()) => ended,
        played = play => played,
        () = stop.cancelled() => Err(anyhow!(words!("cli-rehearse-stopped"))),
    }
}

/// It keeps the ghosts, notes, voices and readings. Tools stay out, since they could do something for real.
fn apart_from_the_world(config: Config) -> Config {
    let Config { ghost, notes, reading, voice, robots, mut log, .. } = config;
    log.level = "warn".to_owned();
    let gateway = Gateway { listen: (Ipv4Addr::LOCALHOST, 0).into(), mdns: false, ..Gateway::default() };
    Config { gateway, ghost, notes, reading, voice, robots, log, ..Config::default() }
}

impl Rehearsal {
    async fn cast(&mut self, script: &Script, agents: &[AgentId], ghost: &str) -> Result<()> {
        let owner = NotesOwner::Conversation(self.charter.band.clone());
        self.client.command(Command::SetNotes { owner, text: script.notes.clone() }).await?;
        let began = Instant::now();
        while self.client.status().await?.conversations[0].talk.agents.len() < agents.len() {
            ensure!(began.elapsed() < ARRIVAL, words!("cli-rehearse-no-seat"));
            sleep(LOOK_EVERY).await;
        }
        for (agent, robot) in agents.iter().zip(&script.robots) {
            let mut change = RobotChange::default();
            change.name = Some(robot.name.clone());
            change.ghost = Some(ghost.to_owned());
            change.persona = robot.persona.clone();
            self.client.command(Command::SetRobot { agent: agent.clone(), change }).await?;
        }
        while self.client.status().await?.devices.iter().any(|robot| robot.ghost.is_none()) {
            sleep(LOOK_EVERY).await;
        }
        Ok(())
    }

    async fn play(&mut self, script: &Script) -> Result<()> {
        self.allow_turns(script.small_talk).await?;
        while self.client.status().await?.conversations[0].talk.phase == Phase::Talking {
            self.read().await?;
            sleep(LOOK_EVERY).await;
        }
        self.allow_turns(0).await?;
        for question in &script.questions {
            let answer = self.ask(question).await?;
            let is_right = question.is_answered_by(answer.as_deref().unwrap_or_default());
            if is_right == Some(false) {
                say(printable(&format!("  {}", words!("cli-rehearse-missed", facts = question.expect.join(" / ")))))?;
            }
            self.report.facts.extend(is_right);
            self.report.unanswered += usize::from(answer.is_none());
        }
        let used = self.client.status().await?.ghosts;
        self.report.tokens = used.iter().map(|ghost| ghost.tokens).sum();
        self.report.requests = used.iter().map(|ghost| ghost.requests).sum();
        say("")?;
        self.report.rows().iter().try_for_each(|(label, value)| say_row(label, LABEL_WIDTH, printable(value)))
    }

    async fn allow_turns(&mut self, count: u64) -> Result<()> {
        self.charter.limits.robot_turns = count;
        self.client.command(Command::SetCharter { charter: Box::new(self.charter.clone()) }).await
    }

    /// It waits for as long as two robots could take.
    async fn ask(&mut self, question: &script::Question) -> Result<Option<String>> {
        self.first_sound.send_replace(None);
        let asked_at = Instant::now();
        let asking = Question { text: question.ask.clone(), name: question.visitor.clone(), to: None };
        let id = self.client.ask(question.visitor.clone().unwrap_or_default(), asking).await?;
        let patience = Duration::from_millis(self.charter.limits.turn_timeout_ms) * 2 + Duration::from_secs(1);
        while self.answer_to(&id).is_none() && asked_at.elapsed() < patience {
            sleep(LOOK_EVERY).await;
            self.read().await?;
        }
        let answer = self.answer_to(&id).and_then(ConversationEvent::spoken_text).map(str::to_owned);
        if answer.is_some() {
            // A whole line is recorded just before it sounds.
            let _ = timeout(ARRIVAL, self.first_sound.subscribe().wait_for(Option::is_some)).await;
        }
        while self.client.status().await?.conversations[0].talk.sounding.is_some() {
            sleep(LOOK_EVERY).await;
        }
        self.report.waits.extend(self.first_sound.borrow().map(|at| at - asked_at));
        Ok(answer)
    }

    fn answer_to(&self, question: &EventId) -> Option<&ConversationEvent> {
        self.report.events.iter().find(|event| event.is_line() && event.answers.contains(question))
    }

    /// Prints the lines that are new.
    async fn read(&mut self) -> Result<()> {
        for record in self.client.log(None, None, self.read_through, false).await?.records {
            self.read_through = record.number;
            let Entry::Event { event, .. } = record.entry else { continue };
            if let Some(text) = event.spoken_text() {
                say(printable(&format!("{}: {text}", event.sender.name)))?;
            }
            self.report.events.push(*event);
        }
        Ok(())
    }
}

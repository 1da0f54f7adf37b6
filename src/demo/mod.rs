//! `demo`: the whole system on this machine.

mod args;
mod cast;
mod person;
mod robots;
mod started;
mod venues;

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{BufRead, IsTerminal},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use stackchan_conversation::{Control, Entry, Movement};
use stackchan_gateway::api::Command;
use stackchan_protocol::{ParticipantKind, Phase};
use tokio::{
    sync::{mpsc, watch},
    task::JoinSet,
};

pub(crate) use self::args::Args;
use self::{
    cast::Production,
    person::Person,
    started::Started,
    venues::{LABEL_WIDTH, Venue},
};
use crate::{
    browser::open_in_browser,
    local_synapse::{Installation, Synapse},
    process::{say, say_row, start_logging, stop_signal},
    record_view::RecordView,
    words::words,
};

/// Time for an answer to be heard.
const GUEST_PAUSE: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Progress {
    joined: usize,
    lines: usize,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let level = std::env::var("STACKCHAN_LOG_LEVEL").unwrap_or_else(|_| "off".to_owned());
    start_logging(&crate::config::Log { level, ..Default::default() })?;
    let stop = stop_signal()?;
    let folder =
        tempfile::Builder::new().prefix("stackchan-demo-").tempdir().with_context(|| words!("cli-demo-no-folder"))?;
    let mut started = Started { homeservers: Vec::new(), tasks: JoinSet::new(), stop: stop.clone(), folder };
    let result = stop.run_until_cancelled(perform(&args, &mut started)).await;
    // Ctrl-C reaches the homeservers too, and what fails because of that is no error.
    let result = match result {
        Some(result) if !stop.is_cancelled() => result,
        _ => Ok(()),
    };
    stop.cancel();
    started.tasks.shutdown().await;
    for homeserver in &mut started.homeservers {
        homeserver.kill().await;
    }
    result
}

async fn perform(args: &Args, started: &mut Started) -> Result<()> {
    let production = Production::new(args)?;
    let (venues, person) = match start_homeservers(args, started).await {
        Ok(()) => venues::federated(args, started, &production.charter).await?,
        Err(why) => {
            started.homeservers.clear();
            say(words!("cli-demo-no-synapse", why = format!("{why:#}")))?;
            venues::alone(args, started, &production.charter).await?
        }
    };
    for venue in &venues {
        for url in &venue.device_urls {
            say_row(&words!("cli-demo-label-robots", venue = venue.name), LABEL_WIDTH, url)?;
        }
    }
    say_row(&words!("cli-label-join-code"), LABEL_WIDTH, &venues[0].join_code)?;
    let links = venues[0].client.links().await?;
    say_row(&words!("cli-demo-label-stage"), LABEL_WIDTH, &links.stage.url)?;
    say_row(&words!("cli-demo-label-console"), LABEL_WIDTH, &links.console.url)?;
    say("")?;
    if !args.no_open {
        open_in_browser(&links.stage.url);
    }

    let (heard, hearings) = mpsc::channel(64);
    let mut cast_at = BTreeSet::new();
    for (place, character) in production.characters.iter().enumerate() {
        let venue = &venues[production.venue_of(place, venues.len())];
        let mut robot = character.clone().into_robot(&venue.join_code, production.language);
        let heard = heard.clone();
        let name = venue.name;
        // A simulated shell makes no sound, so the stage voices these. Only --turns needs shells, to count.
        robot.card.capabilities.shell = args.turns.is_some() || name != venues[0].name;
        started.tasks.spawn(robots::run(robot, venue.local_url().to_owned(), move |_| _ = heard.try_send(name)));
        cast_at.insert(name);
    }
    let (progress, watched) = watch::channel(Progress::default());
    tokio::select! {
        result = show_talk(&venues[0], progress) => result,
        result = allow_the_cast(&venues[0], &production) => result,
        result = bring_in_person(&person, &production, watched) => result,
        () = count_lines(hearings, cast_at.len(), args.turns) => {
            let lines = args.turns.unwrap_or_default();
            if cast_at.len() == 1 {
                say(words!("cli-demo-heard-at-one", lines))
            } else {
                say(words!("cli-demo-heard-at-both", lines))
            }
        }
        Some(ended) = started.tasks.join_next() => ended?.and_then(|()| bail!(words!("cli-demo-part-stopped"))),
    }
}

async fn start_homeservers(args: &Args, started: &mut Started) -> Result<()> {
    let installation = Installation::ensure(show_progress).await?;
    say(words!("cli-demo-starting"))?;
    for name in cast::VENUES {
        let mut homeserver = Synapse::new(&installation, &started.folder.path().join(format!("{name}-homeserver")))?;
        homeserver.open_to_lan = args.lan;
        homeserver.appservices.push(venues::register(started, name, &homeserver)?);
        started.homeservers.push(homeserver);
    }
    futures_util::future::try_join_all(started.homeservers.iter_mut().map(Synapse::start)).await.map(drop)
}

/// On a terminal, each step of the installation takes the place of the last.
fn show_progress(step: &str) {
    if std::io::stderr().is_terminal() && step.starts_with(' ') {
        eprint!("{step:<60}\r");
    } else {
        eprintln!("{step}");
    }
}

/// A seat with powers goes to another venue only with the operator's yes, and here the demo is the operator.
async fn allow_the_cast(venue: &Venue, production: &Production) -> Result<()> {
    let is_of_the_cast =
        |id: &str| production.characters.iter().any(|it| id.ends_with(&format!("/{}", it.card.agent_id)));
    let mut after = 0;
    loop {
        let page = venue.client.log(None, None, after, true).await?;
        after = page.records.last().map_or(after, |record| record.number);
        for agent in venue.client.status().await?.conversations.into_iter().flat_map(|it| it.talk.agents) {
            if agent.awaits_a_yes && is_of_the_cast(agent.participant.id.as_str()) {
                let control = Control::Allow { agent: agent.participant.id.to_string() };
                venue.client.command(Command::Control { conversation: None, control }).await?;
            }
        }
    }
}

/// Ends when the conversation does.
async fn show_talk(venue: &Venue, progress: watch::Sender<Progress>) -> Result<()> {
    let mut view = RecordView::new(venue.name);
    let mut after = 0;
    loop {
        let mut has_ended = false;
        for record in venue.client.log(None, None, after, true).await?.records {
            view.show(&record.entry).map_or(Ok(()), say)?;
            after = record.number;
            progress.send_modify(|progress| match &record.entry {
                Entry::Presence { movement: Movement::Joined, .. } => progress.joined += 1,
                Entry::Event { event, .. } if event.is_line() && event.sender.kind == ParticipantKind::Agent => {
                    progress.lines += 1
                }
                Entry::Decision { decision } => has_ended = decision.phase == Phase::Ended,
                _ => {}
            });
        }
        if has_ended {
            return Ok(());
        }
    }
}

/// Not before every robot is in, since a line to one that is not yet there would be answered by another.
async fn bring_in_person(
    person: &Person,
    production: &Production,
    mut progress: watch::Receiver<Progress>,
) -> Result<()> {
    progress.wait_for(|progress| progress.joined >= production.characters.len()).await?;
    say(format_args!("\n{}", production.invitation_to_type()))?;
    tokio::try_join!(ask_questions(person, production, progress), relay_typing(person)).map(drop)
}

/// The guest asks the charter's questions, each once the last has been answered.
async fn ask_questions(
    person: &Person,
    production: &Production,
    mut progress: watch::Receiver<Progress>,
) -> Result<()> {
    for question in &production.questions {
        let lines = progress.borrow().lines;
        person.say(question).await?;
        progress.wait_for(|progress| progress.lines > lines).await?;
        tokio::time::sleep(GUEST_PAUSE).await;
    }
    std::future::pending().await
}

/// The talk goes on when there is nothing more to read.
async fn relay_typing(person: &Person) -> Result<()> {
    let (typed, mut lines) = mpsc::channel(8);
    // A thread of its own, since a blocked read cannot be cancelled and must not keep the process alive.
    std::thread::spawn(move || {
        let mut lines = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| typed.blocking_send(String::from_utf8_lossy(&line).into_owned()))
    });
    while let Some(line) = lines.recv().await {
        if !line.trim().is_empty()
            && let Err(why) = person.say(line.trim()).await
        {
            say(words!("cli-demo-not-sent", why = format!("{why:#}")))?;
        }
    }
    std::future::pending().await
}

/// Ends once the shells of each venue have finished `wanted` lines.
async fn count_lines(mut hearings: mpsc::Receiver<&str>, venues: usize, wanted: Option<u64>) {
    let mut counts = BTreeMap::<_, u64>::new();
    while let Some(venue) = hearings.recv().await {
        *counts.entry(venue).or_default() += 1;
        if wanted.is_some_and(|wanted| counts.values().filter(|count| **count >= wanted).count() == venues) {
            return;
        }
    }
    std::future::pending().await
}

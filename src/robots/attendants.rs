//! Keeps a task running for each robot's ghost, and for each body that the gateway must reach by itself.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::{Duration, Instant},
};

use stackchan_adapters::{
    AiStackchan, AiStackchanKind, Casting, Dialled, Endpoint, Equipment, Ghost, SpeechWatch, Voices,
};
use stackchan_gateway::{
    LocalDoor, Standing,
    api::{RobotSettings, Way},
};
use stackchan_link::Backoff;
use stackchan_protocol::{AgentId, EndpointKind, Language, StackChanAgentCard, text};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::{
    address,
    connection::{LONGEST_WAIT, connect},
    keeper::VenueKeeper,
    services::{LiveServices, Services},
};

/// A robot that seemed unable to speak may only have had bad Wi-Fi.
const TRY_SPEECH_AGAIN_AFTER: Duration = Duration::from_secs(30 * 60);

/// All that a task depends on. When any of it changes, the task is started anew.
#[derive(PartialEq)]
enum Duty {
    Think { ghost: String, persona: Option<String>, name: Option<String>, has_body: bool },
    WarmVoice(Casting),
    Reach { way: Way, dial_code: Option<String>, has_own_mind: bool, number: usize, round: u32 },
}

impl Duty {
    /// Whether its task can go on through this change of the configuration.
    fn outlasts(&self, before: &Services, now: &Services) -> bool {
        match self {
            Self::Think { .. } => now.thinks_like(before),
            Self::WarmVoice(_) => Arc::ptr_eq(&now.voices, &before.voices),
            Self::Reach { .. } => true,
        }
    }
}

/// A remote agent thinks for the robots that are `spoken_for`.
pub(super) async fn keep_up(mut live: LiveServices, spoken_for: BTreeSet<AgentId>, door: LocalDoor) {
    let mut robots = door.robots();
    let mut running = BTreeMap::<AgentId, Vec<(Duty, AbortOnDropHandle<()>)>>::new();
    let mut services = live.borrow().clone();
    loop {
        let before = std::mem::replace(&mut services, live.borrow_and_update().clone());
        let all = robots.borrow_and_update().clone();
        running.retain(|agent, _| all.contains_key(agent));
        for (agent, settings) in all {
            let duties = duties_for(&agent, settings, spoken_for.contains(&agent));
            let tasks = running.entry(agent.clone()).or_default();
            tasks.retain(|(duty, _)| duties.contains(duty) && duty.outlasts(&before, &services));
            for duty in duties {
                if tasks.iter().all(|(in_hand, _)| *in_hand != duty) {
                    let task = start(&duty, &agent, &services, &door);
                    tasks.push((duty, task));
                }
            }
        }
        tokio::select! {
            Ok(()) = robots.changed() => {}
            Ok(()) = live.changed() => {}
            else => return,
        }
    }
}

fn duties_for(agent: &AgentId, settings: RobotSettings, is_spoken_for: bool) -> Vec<Duty> {
    let RobotSettings { name, ghost, persona, voice, way, number, dial_code, times_added, .. } = settings;
    let has_body = way != Some(Way::GhostAlone);
    let has_own_mind = ghost.is_none() && matches!(way, Some(Way::AiStackchan2 { .. }));
    let mut duties = Vec::new();
    if !is_spoken_for && let Some(ghost) = ghost {
        duties.push(Duty::Think { ghost, persona, name, has_body });
    }
    // The gateway makes the sound of a factory robot, and on the stage that of one with no body.
    if !has_body || agent.as_str().starts_with("m5-") {
        duties.push(Duty::WarmVoice(Casting { voice, number, guest: None }));
    }
    if has_body && let Some(way) = way {
        // Adding a robot dials it once, and one that asks for proof then drops its other dialler.
        let round = if dial_code.is_some() { times_added } else { 0 };
        duties.push(Duty::Reach { way, dial_code, has_own_mind, number, round });
    }
    duties
}

fn start(duty: &Duty, agent: &AgentId, services: &Services, door: &LocalDoor) -> AbortOnDropHandle<()> {
    let task = match duty {
        Duty::Think { ghost, persona, name, has_body } => {
            let chosen = services.minds.choose(ghost);
            let mut card = StackChanAgentCard::new(agent.clone(), chosen.name);
            card.endpoint_kind = EndpointKind::CloudProxy;
            let mut equipment = Equipment::default();
            equipment.fallback = chosen.fallback;
            equipment.tools = services.toolbox.for_robot(agent, name.as_deref());
            equipment.keeper = Some(Arc::new(VenueKeeper {
                agent: agent.clone(),
                name: name.clone(),
                door: door.clone(),
                library: services.library.clone(),
                minds: services.minds.clone(),
                runtime: tokio::runtime::Handle::current(),
            }));
            let standing = if *has_body { Standing::GhostOf(agent.clone()) } else { Standing::Own };
            let ghost = Ghost { card, mind: chosen.mind, persona: persona.clone() };
            tokio::spawn(ghost.run_with(equipment, connect(door, standing)))
        }
        Duty::WarmVoice(casting) => {
            tokio::spawn(warm_voice(services.voices.clone(), casting.clone(), services.language))
        }
        Duty::Reach { way, dial_code, has_own_mind, number, .. } => {
            let name = text!("adapter-robot-name", number = number + 1).in_language(services.language);
            let card = StackChanAgentCard::new(agent.clone(), name);
            let way = way.clone();
            let dial_code = dial_code.clone();
            let has_own_mind = *has_own_mind;
            let uses_mdns = services.uses_mdns;
            let door = door.clone();
            tokio::spawn(
                Body { card, way, dial_code, has_own_mind, uses_mdns, door, speech: SpeechWatch::default() }
                    .stay_in_touch(),
            )
        }
    };
    AbortOnDropHandle::new(task)
}

/// An engine that starts later than the gateway is waited for. A line that cannot be said has its own warning.
async fn warm_voice(voices: Arc<Voices>, casting: Casting, language: Language) {
    let mut backoff = Backoff::up_to(LONGEST_WAIT * 6);
    while voices.iter().next().is_some()
        && let Err(why) = voices.warm(&casting, language).await
    {
        tracing::debug!("a voice is not warm yet: {why}");
        backoff.wait().await;
    }
}

struct Body {
    card: StackChanAgentCard,
    way: Way,
    dial_code: Option<String>,
    has_own_mind: bool,
    uses_mdns: bool,
    door: LocalDoor,
    speech: SpeechWatch,
}

impl Body {
    async fn stay_in_touch(self) {
        let mut backoff = Backoff::up_to(LONGEST_WAIT);
        let mut told = None;
        loop {
            let began = Instant::now();
            let why = self.reach().await.map_or_else(
                |why| why,
                |why| {
                    // One that is turned away at once must not be dialled ever faster.
                    if began.elapsed() > LONGEST_WAIT {
                        backoff = Backoff::up_to(LONGEST_WAIT);
                        told = None;
                    }
                    why
                },
            );
            if told.replace(why.clone()).as_ref() != Some(&why) {
                tracing::warn!("waiting for the robot {}: {why}", self.card.agent_id);
            }
            backoff.wait().await;
        }
    }

    /// Either way it returns why the robot is not there now.
    async fn reach(&self) -> Result<String, String> {
        let url = Url::parse(self.way.url().unwrap_or_default())
            .map_err(|why| text!("running-bad-address", why).in_process_language())?;
        let url = address::resolved(url, self.uses_mdns).await;
        let kind = match self.way {
            Way::AiStackchan2 { .. } => AiStackchanKind::Two,
            Way::AiStackchanEx { .. } => AiStackchanKind::Ex,
            _ => {
                let robot = Dialled::dial_with(&url, self.dial_code.as_deref()).await?;
                return Ok(robot.run(connect(&self.door, Standing::Added(self.card.agent_id.clone()))).await);
            }
        };
        let robot = AiStackchan { endpoint: Endpoint::new(url, None)?, kind };
        robot.answers().await?;
        let agent = &self.card.agent_id;
        let problem = self.speech.has_given_up().then(|| SpeechWatch::advice_text(kind));
        let shown = problem.as_ref().map(|problem| problem.in_language(crate::words::language()));
        self.door.report(agent.clone(), shown).await;
        let channel = connect(&self.door, Standing::Own);
        let running = robot.run_watched(self.card.clone(), self.has_own_mind, channel, &self.speech);
        let Some(problem) = problem else { return Ok(running.await) };
        tracing::warn!("the robot {agent}: {}", problem.in_english());
        // It also goes away while it is flashed.
        let ended = tokio::time::timeout(TRY_SPEECH_AGAIN_AFTER, running).await;
        self.speech.give_another_chance();
        Ok(ended.unwrap_or_else(|_| text!("running-another-try").in_process_language()))
    }
}

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::BoolishValueParser;
use stackchan_gateway::{
    NeighbourKind,
    api::{Command, DeviceState, DeviceStatus, Position, RobotChange, VenueStatus, Way},
    look_around,
};
use stackchan_protocol::{AgentId, CARD_PATH, ConversationId, wire_name};

use crate::{
    config::Config,
    operator_client::{Contact, GatewayArg, OperatorClient},
    process::{printable, say, say_in_colour},
    qr,
    robots::adding,
    text_file,
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    gateway: GatewayArg,
}

#[derive(clap::Subcommand)]
enum Action {
    List,
    Approve {
        robot: String,
        #[command(flatten)]
        outfit: Outfit,
    },
    Add {
        address: Option<String>,
        #[command(flatten)]
        outfit: Outfit,
    },
    Rename {
        robot: String,
        name: String,
    },
    Set {
        robot: String,
        #[command(flatten)]
        outfit: Outfit,
    },
    Test {
        robot: String,
        text: Option<String>,
    },
    Revoke {
        robot: String,
    },
    ForgetKeys {
        robot: String,
    },
    Prune,
    Invite {
        robot: String,
        #[arg(long, value_name = "ID")]
        conversation: Option<ConversationId>,
        #[arg(long)]
        seat: Option<String>,
    },
    Nearby,
    Code {
        #[arg(long)]
        renew: bool,
    },
    Qr,
}

#[derive(Default, clap::Args)]
struct Outfit {
    #[arg(long)]
    name: Option<String>,
    #[arg(long)]
    ghost: Option<String>,
    #[arg(long, value_name = "TEXT")]
    persona: Option<String>,
    #[arg(long, value_name = "FILE", conflicts_with = "persona")]
    persona_file: Option<PathBuf>,
    #[arg(long)]
    voice: Option<String>,
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    listening: Option<bool>,
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    position: Option<Position>,
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    mirrored: Option<bool>,
    #[arg(long)]
    code: Option<String>,
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    publish: Option<bool>,
}

pub(crate) async fn run(Args { action, gateway }: Args) -> Result<()> {
    let client = || gateway.connect();
    let id_of = async |name: &str| find(&client()?.status().await?, name).map(|device| device.agent.clone());
    let command = match action.unwrap_or(Action::List) {
        Action::List => return list(&client()?.status().await?),
        Action::Nearby => return nearby(uses_mdns(&gateway)?).await,
        Action::Code { renew: false } => return own_contact(&gateway).await?.join_code.iter().try_for_each(say),
        Action::Code { renew: true } => {
            client()?.command(Command::RenewJoinCode).await?;
            return say(client()?.join_code().await?);
        }
        Action::ForgetKeys { robot } => Command::ForgetKeys { of: robot },
        Action::Prune => return prune(&client()?).await,
        Action::Qr => return print_qr(own_contact(&gateway).await?),
        Action::Add { address, outfit } => return add(&gateway, address.as_deref(), outfit).await.map(drop),
        Action::Approve { robot, outfit } => {
            let agent = id_of(&robot).await?;
            let name_now = async || {
                let devices = client()?.status().await?.devices;
                anyhow::Ok(devices.into_iter().find(|device| device.agent == agent).map(|device| device.name))
            };
            let change = outfit.into_change()?;
            let wanted = change.name.clone().or(name_now().await?);
            client()?.command(Command::Approve { agent: agent.clone(), change }).await?;
            say(printable(&words!("cli-robots-approved", robot)))?;
            if let Some(name) = name_now().await?.filter(|name| Some(name.as_str()) != wanted.as_deref().map(str::trim))
            {
                say(printable(&words!("cli-robots-numbered", name)))?;
            }
            return Ok(());
        }
        // A seat is not among the devices, and goes by its id.
        Action::Revoke { robot } => {
            Command::Revoke { agent: id_of(&robot).await.or_else(|why| robot.parse().or(Err(why)))? }
        }
        Action::Rename { name, .. } if name.trim().is_empty() => bail!(words!("cli-robots-empty-name")),
        Action::Rename { robot, name } => Command::SetRobot {
            agent: id_of(&robot).await?,
            change: Outfit { name: Some(name), ..Outfit::default() }.into_change()?,
        },
        Action::Set { robot, outfit } => {
            let change = outfit.into_change()?;
            ensure!(change != RobotChange::default(), words!("cli-robots-no-change"));
            Command::SetRobot { agent: id_of(&robot).await?, change }
        }
        Action::Test { robot, text } => {
            client()?.command(Command::TestRobot { agent: id_of(&robot).await?, text }).await?;
            return say(printable(&words!("cli-robots-tested", robot)));
        }
        Action::Invite { robot, conversation, seat } => {
            let agent = if robot.contains("://") {
                add(&gateway, Some(&robot), Outfit::default()).await?
            } else {
                id_of(&robot).await?
            };
            Command::InviteAgent { conversation, agent, seat, only: false }
        }
    };
    client()?.command(command).await
}

impl Outfit {
    fn into_change(self) -> Result<RobotChange> {
        let mut change = RobotChange::default();
        change.persona = self.persona_file.map(|file| text_file::read(&file)).transpose()?.or(self.persona);
        change.name = self.name;
        change.ghost = self.ghost;
        change.voice = self.voice;
        change.listening = self.listening;
        change.position = self.position;
        change.mirrored = self.mirrored;
        change.dial_code = self.code;
        change.published = self.publish;
        Ok(change)
    }
}

/// By its id, or by a name that it alone has.
pub(super) fn find<'a>(status: &'a VenueStatus, name: &str) -> Result<&'a DeviceStatus> {
    let by_id = status.devices.iter().find(|device| device.agent.as_str() == name);
    let named: Vec<_> = status.devices.iter().filter(|device| device.name.eq_ignore_ascii_case(name)).collect();
    let ids =
        |devices: &[&DeviceStatus]| devices.iter().map(|device| device.agent.as_str()).collect::<Vec<_>>().join(", ");
    match (by_id, &named[..]) {
        (Some(device), _) | (None, &[device]) => Ok(device),
        (None, []) => bail!(words!("cli-robots-unknown", name = printable(name))),
        (None, several) => bail!(words!("cli-robots-ambiguous", ids = ids(several))),
    }
}

fn list(status: &VenueStatus) -> Result<()> {
    if status.devices.is_empty() {
        eprintln!("{}", words!("cli-robots-none"));
    }
    for device in &status.devices {
        let mut details = Vec::new();
        if device.state == DeviceState::Connected {
            details.push(match &device.ghost {
                Some(ghost) => words!("cli-robots-ghost", ghost),
                None => words!("cli-robots-no-ghost"),
            });
        }
        if let Some(voice) = &device.settings.voice {
            details.push(words!("cli-robots-voice", voice));
        }
        if device.settings.listening {
            details.push(words!("cli-robots-listening"));
        }
        if device.settings.published {
            details.push(words!("cli-robots-published"));
        }
        if let Some(url) = device.settings.way.as_ref().and_then(Way::url) {
            details.push(words!("cli-robots-at", url));
        }
        let details = if details.is_empty() { String::new() } else { format!("  ({})", details.join(", ")) };
        say(printable(&format!("{:<9}  {}  {}{details}", wire_name(&device.state), device.agent, device.name)))?;
        if let Some(problem) = &device.problem {
            say(printable(&format!("{:<9}  {problem}", "")))?;
        }
    }
    Ok(())
}

async fn prune(client: &OperatorClient) -> Result<()> {
    let before = client.status().await?.devices;
    client.command(Command::ForgetOffline).await?;
    let left = client.status().await?.devices;
    let forgotten = before.iter().filter(|device| left.iter().all(|kept| kept.agent != device.agent)).count();
    say(words!("cli-robots-pruned", forgotten, left = left.len()))
}

async fn add(gateway: &GatewayArg, address: Option<&str>, outfit: Outfit) -> Result<AgentId> {
    let uses_mdns = address.is_some() && uses_mdns(gateway)?;
    let DeviceStatus { agent, name, .. } =
        adding::add(&gateway.connect()?, address, outfit.into_change()?, uses_mdns).await?;
    say(printable(&words!("cli-robots-connected", name, agent))).map(|()| agent)
}

async fn nearby(uses_mdns: bool) -> Result<()> {
    ensure!(uses_mdns, words!("cli-robots-mdns-off"));
    let found = look_around().await.map_err(anyhow::Error::msg)?;
    if found.iter().all(|neighbour| neighbour.kind != NeighbourKind::Robot) {
        eprintln!("{}", words!("cli-robots-none-nearby"));
    }
    found.iter().try_for_each(|it| {
        let kind = if it.kind == NeighbourKind::Robot { "robot" } else { "gateway" };
        say(printable(&format!("{kind:<7}  {}  {}", it.url, it.name)))
    })
}

fn print_qr(contact: Contact) -> Result<()> {
    let address = contact.lan_address.with_context(|| words!("cli-robots-no-lan-address"))?;
    let code: String = url::form_urlencoded::byte_serialize(contact.join_code.unwrap_or_default().as_bytes()).collect();
    let url = format!("http://{address}{CARD_PATH}#joinCode={code}");
    say_in_colour(&qr::draw(&url)?)?;
    say(url)
}

async fn own_contact(gateway: &GatewayArg) -> Result<Contact> {
    ensure!(gateway.gateway.is_none(), words!("cli-robots-code-elsewhere"));
    let mut contact = Contact::in_folder(&gateway.dir.nearest()?)?;
    // The file follows a renewal only after a moment.
    contact.join_code = gateway.connect()?.join_code().await.ok().or(contact.join_code);
    Ok(contact)
}

fn uses_mdns(gateway: &GatewayArg) -> Result<bool> {
    Ok(Config::load(&gateway.dir.nearest()?)?.gateway.mdns)
}

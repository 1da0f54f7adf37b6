//! The demo's venues, set up as `init` and `serve` would.

use std::{
    net::Ipv4Addr,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use stackchan_gateway::{
    api::{Command, VenueStatus},
    reachable_addresses,
};
use stackchan_protocol::Charter;

use super::{
    args::Args,
    cast::VENUES,
    person::{self, MatrixClient, Person},
    started::Started,
};
use crate::{
    commands::init,
    config::Config,
    folder::Folder,
    local_synapse::{Synapse, free_port, is_free},
    node::Node,
    operator_client::OperatorClient,
    ports::GATEWAY_PORT,
    process::{say, say_row},
    text_file,
    words::words,
};

/// In the table of addresses that the demo prints.
pub(super) const LABEL_WIDTH: usize = 16;
const ROOM_TIMEOUT: Duration = Duration::from_secs(120);

pub(super) struct Venue {
    pub(super) name: &'static str,
    pub(super) device_urls: Vec<String>,
    pub(super) join_code: String,
    pub(super) client: OperatorClient,
}

enum Place<'a> {
    Home(&'a Charter),
    Beside(&'a Venue),
}

/// Writes the venue's configuration, and returns the registration for its homeserver.
pub(super) fn register(started: &Started, name: &str, homeserver: &Synapse) -> Result<PathBuf> {
    let folder = Folder(started.folder.path().join(name));
    let setup = init::Setup {
        homeserver: homeserver.url().parse()?,
        server_name: homeserver.server_name(),
        appservice_listen: Some((Ipv4Addr::LOCALHOST, free_port()?).into()),
        appservice_url: None,
    };
    init::write_files(&folder, &setup).map(|()| folder.registration())
}

/// Two venues in an invite-only room, with a person in it.
pub(super) async fn federated(args: &Args, started: &mut Started, charter: &Charter) -> Result<(Vec<Venue>, Person)> {
    let account = started.homeservers[0].register(person::NAME).await?;
    let home = start(args, started, VENUES[0], Place::Home(charter), |_| {}).await?;
    let room = home.wait_for(|status| status.conversations.first()?.room.as_ref()?.alias.clone()).await?;
    let away =
        start(args, started, VENUES[1], Place::Beside(&home), |config| config.gateway.follow = vec![room.clone()])
            .await?;
    let away_host = away.wait_for(|status| status.link.as_ref()?.host_user.clone()).await?;
    for user in [away_host, account.user_id.clone()] {
        home.client.command(Command::InviteUser { conversation: None, user, moderator: false }).await?;
    }
    let homeserver = &started.homeservers[0];
    let client = MatrixClient::new(&homeserver.url(), &account.access_token, None)?;
    client.join(&room).await?;
    away.wait_for(|status| status.conversations.first()?.room.as_ref()?.id.clone()).await?;

    say(format_args!("\n{}", words!("cli-demo-join-from-element")))?;
    for address in reachable_addresses(args.address(homeserver.client_port())) {
        say_row(&words!("cli-demo-label-homeserver"), LABEL_WIDTH, format!("http://{address}"))?;
    }
    say_row(&words!("cli-demo-label-login"), LABEL_WIDTH, &account.user_id)?;
    say_row(&words!("cli-demo-label-password"), LABEL_WIDTH, &account.password)?;
    say_row(&words!("cli-demo-label-room"), LABEL_WIDTH, &room)?;
    let room = home.wait_for(|status| status.conversations.first()?.room.as_ref()?.id.clone()).await?;
    make_moderator(started, &room, &account.user_id, &home).await?;
    Ok((vec![home, away], Person::InRoom { client, room }))
}

/// So that the guest can approve requests and steer. It is done as the room's creator, as an operator could.
async fn make_moderator(started: &Started, room: &str, user: &str, home: &Venue) -> Result<()> {
    let registration: serde_json::Value =
        text_file::read_yaml(&Folder(started.folder.path().join(home.name)).registration())?;
    let host = home.wait_for(|status| status.link.as_ref()?.host_user.clone()).await?;
    let token = registration["as_token"].as_str().unwrap_or_default();
    MatrixClient::new(&started.homeservers[0].url(), token, Some(&host))?.promote(room, user).await
}

pub(super) async fn alone(args: &Args, started: &mut Started, charter: &Charter) -> Result<(Vec<Venue>, Person)> {
    let venue = start(args, started, VENUES[0], Place::Home(charter), |config| config.matrix = None).await?;
    let person = Person::AtGateway(venue.client.clone());
    Ok((vec![venue], person))
}

async fn start(
    args: &Args,
    started: &mut Started,
    name: &'static str,
    place: Place<'_>,
    adjust: impl FnOnce(&mut Config),
) -> Result<Venue> {
    let folder = Folder(started.folder.path().join(name));
    // The environment is left out: it may name the owner's real homeserver.
    let mut config = Config::load_with(&folder, [])?;
    let (charters, home) = match place {
        Place::Home(charter) => (vec![charter.clone()], None),
        Place::Beside(home) => (Vec::new(), Some(home)),
    };
    // Real robots may be set up for the usual port.
    let takes_usual_port = args.lan && home.is_none() && is_free(GATEWAY_PORT);
    config.gateway.listen = args.address(if takes_usual_port { GATEWAY_PORT } else { 0 });
    config.gateway.venue = name.parse()?;
    config.gateway.mdns = args.lan && !args.no_mdns;
    config.gateway.join_code = home.map(|home| home.join_code.clone());
    adjust(&mut config);
    let node = Node::open(&folder, config, charters, None).await?;
    let device_urls = node.device_urls();
    let join_code = node.join_code().to_owned();
    started.tasks.spawn(node.run(started.stop.clone()));
    Ok(Venue { name, device_urls, join_code, client: OperatorClient::in_folder(&folder)? })
}

impl Venue {
    pub(super) fn local_url(&self) -> &str {
        self.device_urls.last().expect("a listener has at least one address")
    }

    async fn wait_for<T>(&self, find: impl Fn(&VenueStatus) -> Option<T>) -> Result<T> {
        let started = Instant::now();
        loop {
            let status = self.client.status().await?;
            if let Some(found) = find(&status) {
                return Ok(found);
            }
            ensure!(
                started.elapsed() < ROOM_TIMEOUT,
                words!("cli-demo-not-in-room", venue = self.name, status = serde_json::json!(status))
            );
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
}

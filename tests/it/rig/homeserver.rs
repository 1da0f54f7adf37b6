use std::path::Path;

use serde_json::Value;
use stackchan_bridge::local_synapse::{Installation, Synapse, free_port};
use tempfile::TempDir;
use tokio::sync::OnceCell;

use super::{Person, Proxy, Venue, http, preloaded_synapse, until};

/// A real Synapse, and a folder that `init` has set up for it.
pub(crate) struct Site {
    pub(crate) venue: Venue,
    pub(crate) synapse: Synapse,
    pub(crate) appservice_port: u16,
    pub(crate) synapse_folder: TempDir,
}

impl Site {
    /// The homeserver has not been started.
    pub(crate) async fn prepare() -> Self {
        let installation = Installation::ensure(|step| eprintln!("{step}")).await;
        let installation = installation.expect("these tests need Synapse; `scripts/test` installs what that takes");
        let folder = tempfile::tempdir().unwrap();
        let venue = Venue::new();
        let appservice_port = free_port().unwrap();
        let mut synapse = Synapse::new(&installation, folder.path()).unwrap();
        preloaded_synapse::share(&mut synapse);
        lay_empty_database(&installation, folder.path()).await;
        // The least that bcrypt takes. Its usual cost is paid twice for each person.
        synapse.settings.insert("bcrypt_rounds".into(), 4.into());
        let url = synapse.url();
        let name = synapse.server_name();
        let listen = format!("127.0.0.1:{appservice_port}");
        venue.run(&["init", "--homeserver", &url, "--server-name", &name, "--appservice-listen", &listen]).await.ok();
        // A copy, so that a test can make the two differ.
        let copy = folder.path().join("registration.yaml");
        std::fs::write(&copy, venue.read("registration.yaml")).unwrap();
        synapse.appservices.push(copy);
        Self { venue, synapse, appservice_port, synapse_folder: folder }
    }

    pub(crate) async fn start() -> Self {
        let mut site = Self::prepare().await;
        site.synapse.start().await.unwrap();
        site
    }

    /// With Synapse's own limits: ten events at once, and then one in five seconds.
    pub(crate) async fn with_default_limits() -> Self {
        let mut site = Self::prepare().await;
        site.synapse.settings.insert("rc_message".into(), Value::Null);
        site.synapse.start().await.unwrap();
        site
    }

    /// The venue `tokyo` hosts `charter` in a public room, which a guest has joined.
    pub(crate) async fn open(&mut self, charter: &str) -> Person {
        let charter = self.venue.write("band.yml", &format!("{charter}\nmatrix: {{access: public}}"));
        self.venue.start(&["serve", "--venue", "tokyo", "--charter", &charter]).await;
        let room = self.venue.reports("/conversations/0/room/alias").await;
        let mut guest = self.person("guest").await;
        guest.join(&room).await;
        guest
    }

    /// From its next start, the bridge reaches the homeserver through this.
    pub(crate) async fn proxy(&self) -> Proxy {
        let proxy = Proxy::to(self.synapse.url()).await;
        self.venue.edit("config.toml", &self.synapse.url(), &proxy.url);
        proxy
    }

    /// Before the homeserver starts: it will push to a port that nothing listens on.
    pub(crate) fn lose_pushes(&self) {
        self.push_to(free_port().unwrap());
    }

    pub(crate) fn push_to(&self, port: u16) {
        let registration = self.venue.read("registration.yaml");
        let elsewhere = registration.replace(&format!(":{}\"", self.appservice_port), &format!(":{port}\""));
        std::fs::write(&self.synapse.appservices[0], elsewhere).unwrap();
    }

    /// Another venue on this appservice, which must be running.
    pub(crate) async fn add_venue(&self, name: &str, args: &[&str]) -> Venue {
        let link = self.venue.run(&["venue", "add", name]).await.ok();
        let mut venue = Venue::new();
        venue.start(&[&["gateway", "--link", link.trim()], args].concat()).await;
        until("the link", async || venue.status().await["link"]["up"] == true).await;
        venue
    }

    pub(crate) async fn two() -> (Self, Self) {
        tokio::join!(Self::start(), Self::start())
    }

    pub(crate) async fn person(&self, name: &str) -> Person {
        Person::sign_in(&self.synapse.url(), &self.synapse.register(name).await.unwrap()).await
    }

    /// The Matrix ID of a venue's host, or with `venue_agent` of a puppet.
    pub(crate) fn user(&self, name: &str) -> String {
        format!("@_stackchan_{name}:{}", self.synapse.server_name())
    }

    pub(crate) fn lobby_of(&self, venue: &str) -> String {
        format!("#_stackchan_{venue}_lobby:{}", self.synapse.server_name())
    }

    /// Makes a request as one of the appservice's users.
    pub(crate) async fn put_as(&self, user: &str, path: &str, body: Value) {
        let url = format!("{}/_matrix/client/v3/{path}?user_id={user}", self.synapse.url());
        http()
            .put(url)
            .bearer_auth(self.token("as_token"))
            .json(&body)
            .send()
            .await
            .unwrap()
            .error_for_status()
            .unwrap();
    }

    /// Makes the person a moderator of their room, as the host of `venue`.
    pub(crate) async fn promote(&self, person: &Person, venue: &str) {
        let mut levels = person.state("m.room.power_levels", "").await;
        levels["users"][&person.id] = 50.into();
        self.put_as(
            &self.user(venue),
            &format!("rooms/{}/state/m.room.power_levels/", person.room().room_id()),
            levels,
        )
        .await;
    }

    /// `as_token` or `hs_token`.
    pub(crate) fn token(&self, name: &str) -> String {
        let registration: Value = serde_saphyr::from_str(&self.venue.read("registration.yaml")).unwrap();
        registration[name].as_str().unwrap().to_owned()
    }
}

/// Making its tables is over a third of Synapse's first start, so one Synapse does it for all.
async fn lay_empty_database(installation: &Installation, folder: &Path) {
    const FILES: [&str; 2] = ["homeserver.db", "homeserver.db-wal"];
    static CONTENTS: OnceCell<[Vec<u8>; 2]> = OnceCell::const_new();
    let make = async || {
        let folder = tempfile::tempdir().unwrap();
        let mut synapse = Synapse::new(installation, folder.path()).unwrap();
        preloaded_synapse::share(&mut synapse);
        synapse.start().await.unwrap();
        synapse.kill().await;
        FILES.map(|name| std::fs::read(folder.path().join(name)).unwrap_or_default())
    };
    for (name, content) in FILES.iter().zip(CONTENTS.get_or_init(make).await) {
        std::fs::write(folder.join(name), content).unwrap();
    }
}

//! One venue with its appservice and homeserver, and a way to break each part and each link.

use std::{io::Write, path::PathBuf};

use serde_json::json;

use crate::{
    fault::{Kind, Link, Part},
    relay::{Relay, State},
    rig::{Fate, Habits, Process, Proxy, Robot, Site, Venue, tool},
};

const DISK: &str = "size=256m";

pub(crate) struct Side {
    pub(crate) site: Site,
    pub(crate) gateway: Venue,
    pub(crate) robots: Vec<(&'static str, Robot, Relay)>,
    appservice: Option<Process>,
    to_appservice: Relay,
    to_homeserver: Proxy,
    from_homeserver: Relay,
    federation: Relay,
}

impl Side {
    /// All but the gateway runs.
    pub(crate) async fn start() -> Self {
        let mut site = Site::prepare().await;
        let mut gateway = Venue::new();
        let from_homeserver = Relay::to(site.appservice_port).await;
        let to_appservice = Relay::to(site.appservice_port + 1).await;
        site.push_to(from_homeserver.port);
        let federation = Relay::before_federation_of(&mut site).await;
        let database = json!({"name": "sqlite3", "args": {"database": site.venue.path().join("homeserver-data/db")}});
        site.synapse.settings.insert("database".to_owned(), database);

        let library = std::env::var("FAKETIME_LIBRARY").expect("this needs libfaketime; `scripts/faults` fetches it");
        let clock = gateway.write("clock", "+0");
        gateway.variables = vec![
            ("LD_PRELOAD", library.leak()),
            ("FAKETIME_TIMESTAMP_FILE", clock.leak()),
            ("FAKETIME_CACHE_DURATION", "1"),
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
        ];
        let to_homeserver = site.proxy().await;

        let mut side = Self {
            site,
            gateway,
            robots: Vec::new(),
            appservice: None,
            to_appservice,
            to_homeserver,
            from_homeserver,
            federation,
        };
        for disk in [Part::Gateway, Part::Appservice, Part::Homeserver].map(|part| side.disk_of(part)) {
            std::fs::create_dir_all(&disk).unwrap();
            tool("mount", &["-t", "tmpfs", "-o", DISK, "tmpfs", disk.to_str().unwrap()], "").await.ok();
        }
        side.bring_up(Part::Homeserver).await;
        side
    }

    /// Returns the room's alias.
    pub(crate) async fn open(&mut self, name: &str, arguments: &[&str]) -> String {
        let link = self.site.venue.run(&["venue", "add", name]).await.ok();
        let link = link
            .trim()
            .replace(&format!(":{}/", self.site.appservice_port + 1), &format!(":{}/", self.to_appservice.port));
        self.bring_up(Part::Appservice).await;
        self.gateway.start(&[&["gateway", "--link", &link], arguments].concat()).await;
        self.gateway.reports("/conversations/0/room/alias").await
    }

    pub(crate) async fn add_robot(&mut self, name: &'static str, habits: Habits) {
        let relay = Relay::to(self.gateway.port).await;
        self.robots.push((
            name,
            Robot::start(&format!("ws://127.0.0.1:{}/conversation", relay.port), name, habits),
            relay,
        ));
    }

    pub(crate) async fn strike(&mut self, kind: Kind) {
        match kind {
            Kind::Stop(Part::Gateway) => drop(self.gateway.stop().await),
            Kind::Stop(Part::Appservice) => {
                let mut appservice = self.appservice.take().unwrap();
                appservice.signal("TERM").await;
                assert!(appservice.exit().await.success());
            }
            Kind::Kill(part) | Kind::Stop(part) => self.kill(part).await,
            Kind::Cut(link) => self.set(link, State::Cut),
            Kind::Stall(link) => self.set(link, State::Stalled),
            Kind::ClockJump { seconds } => self.set_clock(seconds),
            Kind::TooManyRequests => self.to_homeserver.on("/send/", Fate::Refuse(429, "M_LIMIT_EXCEEDED")),
            Kind::LaneLost => self.to_homeserver.on("/sendToDevice/", Fate::Swallow),
            Kind::LaneRefused => self.to_homeserver.on("/sendToDevice/", Fate::Refuse(429, "M_LIMIT_EXCEEDED")),
            Kind::FullDisk(part) => {
                let mut filler = std::fs::File::create(self.disk_of(part).join("filler")).unwrap();
                while filler.write_all(&[0; 64 * 1024]).is_ok() {}
            }
        }
    }

    pub(crate) async fn heal(&mut self, kind: Kind) {
        match kind {
            Kind::Kill(part) | Kind::Stop(part) => self.bring_up(part).await,
            Kind::Cut(link) | Kind::Stall(link) => self.set(link, State::Open),
            Kind::ClockJump { .. } => self.set_clock(0),
            Kind::TooManyRequests | Kind::LaneLost | Kind::LaneRefused => self.to_homeserver.heal(),
            Kind::FullDisk(part) => {
                std::fs::remove_file(self.disk_of(part).join("filler")).unwrap();
                let process =
                    if part == Part::Gateway { Some(self.gateway.process()) } else { self.appservice.as_ref() };
                // Ours exit when a write fails, and a supervisor starts them again.
                if part != Part::Homeserver
                    && let Some(process) = process
                {
                    let last_words = process.output().lines().last().unwrap_or_default().to_owned();
                    let names_it = last_words.contains("No space left") || last_words.contains("disk is full");
                    // SQLite's journal may have room left from before. Such a gateway must still be serving.
                    if !names_it && part == Part::Gateway {
                        assert!(
                            self.gateway.run(&["status"]).await.is_ok,
                            "it did not name the full disk: {last_words}"
                        );
                        return println!("the gateway's journal had room, so it ran on");
                    }
                    assert!(names_it, "it did not name the full disk: {last_words}");
                    self.kill(part).await;
                    self.bring_up(part).await;
                }
            }
        }
    }

    async fn kill(&mut self, part: Part) {
        match part {
            Part::Device(device) => self.robots[device].1.switch_off(),
            Part::Gateway => self.gateway.kill().await,
            Part::Appservice => self.appservice.take().unwrap().kill().await,
            Part::Homeserver => self.site.synapse.kill().await,
        }
    }

    async fn bring_up(&mut self, part: Part) {
        match part {
            Part::Device(device) => self.robots[device].1.switch_on(),
            Part::Gateway => self.gateway.restart().await,
            Part::Appservice => {
                let appservice =
                    Process::start(&["appservice", "--dir", self.site.venue.dir()], &self.gateway.variables);
                self.appservice.insert(appservice).prints("listens for its homeserver").await;
            }
            Part::Homeserver => self.site.synapse.start().await.unwrap(),
        }
    }

    fn set(&self, link: Link, state: State) {
        match (link, state) {
            (Link::Device(device), _) => self.robots[device].2.set(state),
            (Link::ToAppservice, _) => self.to_appservice.set(state),
            (Link::FromHomeserver, _) => self.from_homeserver.set(state),
            (Link::Federation, _) => self.federation.set(state),
            (Link::ToHomeserver, State::Stalled) => self.to_homeserver.set(|_| Fate::Hold),
            (Link::ToHomeserver, State::Cut) => {
                // The first request is carried out, and only its answer is lost.
                let mut fates = [Fate::LoseAnswer].into_iter();
                self.to_homeserver.set(move |_| fates.next().unwrap_or(Fate::Refuse(502, "M_UNKNOWN")));
            }
            (Link::ToHomeserver, _) => self.to_homeserver.heal(),
        }
    }

    fn set_clock(&self, seconds: i32) {
        std::fs::rename(self.gateway.write("next-clock", &format!("{seconds:+}")), self.gateway.path().join("clock"))
            .unwrap();
    }

    fn disk_of(&self, part: Part) -> PathBuf {
        match part {
            Part::Appservice => self.site.venue.path().join("appservice-data"),
            Part::Homeserver => self.site.venue.path().join("homeserver-data"),
            _ => self.gateway.path().join("gateway-data"),
        }
    }
}

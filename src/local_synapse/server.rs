use std::{
    ffi::OsString,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use aws_lc_rs::hmac;
use serde_json::{Value, json};
use tokio::process::{Child, Command};

use super::{
    install::Installation,
    ports::{free_port, is_free},
};
use crate::words::words;

/// A Raspberry Pi can take a minute to make the database.
const START_TIMEOUT: Duration = Duration::from_secs(180);
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);
/// Runs Synapse until standard input closes, so that it ends with this process however that ends.
/// Collecting garbage would be a quarter of the time that its modules take to load.
const LAUNCHER: &str = "\
import gc, os, threading
threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
gc.disable()
from synapse.app import homeserver
gc.freeze()
gc.enable()
homeserver.main()";

/// One homeserver in a folder of its own. Its process ends when this is dropped.
pub struct Synapse {
    installation: Installation,
    folder: PathBuf,
    client_port: u16,
    federation_port: u16,
    secret: String,
    http: reqwest::Client,
    child: Option<Child>,
    /// The registration files that it loads.
    pub appservices: Vec<PathBuf>,
    /// Whether clients on other machines may connect. Federation stays on loopback.
    pub open_to_lan: bool,
    /// Keys of `homeserver.yaml` that replace the usual ones. A null restores Synapse's own default.
    pub settings: serde_json::Map<String, Value>,
    /// Arguments for its Python that start it in another way. That program and Synapse must each end with the other.
    pub launcher: Option<Vec<OsString>>,
}

/// A user that has been registered, and is signed in.
#[derive(Clone)]
pub struct Account {
    /// The whole Matrix ID.
    pub user_id: String,
    /// For signing in again from another client.
    pub password: String,
    /// That of the session which registering began.
    pub access_token: String,
}

impl Synapse {
    /// Chooses its ports, and so its name. Nothing runs until [`Synapse::start`].
    pub fn new(installation: &Installation, folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let tls = rcgen::generate_simple_self_signed(["localhost".to_owned()])?;
        fs::write(folder.join("tls.crt"), tls.cert.pem())?;
        fs::write(folder.join("tls.key"), tls.signing_key.serialize_pem())?;
        // Hex digits are base64 too, and 43 of those are the 32 bytes of a seed.
        fs::write(folder.join("signing.key"), format!("ed25519 a {}A\n", hex::encode(rand::random::<[u8; 21]>())))?;
        let log = json!({"version": 1, "disable_existing_loggers": false, "root": {"level": "WARNING", "handlers": ["all"]},
            "handlers": {"all": {"class": "logging.StreamHandler"}}});
        fs::write(folder.join("log.yaml"), log.to_string())?;
        Ok(Self {
            installation: installation.clone(),
            folder: folder.to_owned(),
            client_port: free_port()?,
            federation_port: free_port()?,
            secret: hex::encode(rand::random::<[u8; 32]>()),
            http: reqwest::Client::builder().tls_certs_only([]).no_proxy().timeout(Duration::from_secs(30)).build()?,
            child: None,
            appservices: Vec::new(),
            open_to_lan: false,
            settings: Default::default(),
            launcher: None,
        })
    }

    /// A name, since Synapse's list of allowed addresses does not apply to IP literals.
    pub fn server_name(&self) -> String {
        format!("localhost:{}", self.federation_port)
    }

    /// The interpreter of its environment.
    pub fn python(&self) -> &Path {
        &self.installation.python
    }

    /// Where it serves the client API, over plain HTTP.
    pub fn client_port(&self) -> u16 {
        self.client_port
    }

    /// The client API, as this machine reaches it.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.client_port)
    }

    /// Starts it, or starts it again with the data that it had, and waits until it answers.
    pub async fn start(&mut self) -> Result<()> {
        // JSON is YAML too.
        fs::write(self.folder.join("homeserver.yaml"), self.config().to_string())?;
        let log_file = self.folder.join("synapse.log");
        let log = File::options().create(true).append(true).open(&log_file)?;
        let mut command = Command::new(&self.installation.python);
        command.arg("-I").current_dir(&self.folder);
        match &self.launcher {
            Some(arguments) => command.args(arguments),
            None => command.args(["-c", LAUNCHER, "-c", "homeserver.yaml"]),
        };
        command.stdin(Stdio::piped()).stdout(log.try_clone()?).stderr(log).kill_on_drop(true);
        // Through a proxy, its list of allowed addresses would not hold.
        for name in ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"] {
            command.env_remove(name);
        }
        let health = format!("{}/_matrix/client/versions", self.url());
        let started = Instant::now();
        let child = self.child.insert(command.spawn().with_context(|| words!("cli-synapse-cannot-run"))?);
        while !self.http.get(&health).send().await.is_ok_and(|response| response.status().is_success()) {
            if child.try_wait()?.is_some() || started.elapsed() > START_TIMEOUT {
                let log = fs::read_to_string(&log_file).unwrap_or_default();
                let last: Vec<_> = log.lines().rev().take(5).collect();
                bail!(words!("cli-synapse-did-not-start", log = last.into_iter().rev().collect::<Vec<_>>().join("\n")));
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    /// Ends it at once, as a crash would, and waits until it is gone.
    pub async fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill().await;
            // Behind a launcher, it goes a moment later.
            let killed = Instant::now();
            while !is_free(self.client_port) && killed.elapsed() < EXIT_TIMEOUT {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        }
    }

    /// Makes an ordinary account with a random password. Nobody else can register.
    pub async fn register(&self, name: &str) -> Result<Account> {
        let url = format!("{}/_synapse/admin/v1/register", self.url());
        let challenge: Value = self.http.get(&url).send().await?.json().await?;
        let nonce = challenge["nonce"].as_str().with_context(|| words!("cli-synapse-no-nonce"))?;
        let password = hex::encode(rand::random::<[u8; 6]>());
        let key = hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, self.secret.as_bytes());
        let mac = hex::encode(hmac::sign(&key, format!("{nonce}\0{name}\0{password}\0notadmin").as_bytes()));
        let request = json!({"nonce": nonce, "username": name, "password": password, "admin": false, "mac": mac});
        let answer: Value = self.http.post(&url).json(&request).send().await?.json().await?;
        ensure!(answer["error"].is_null(), words!("cli-synapse-did-not-register", name, why = answer["error"]));
        let field = |name: &str| answer[name].as_str().unwrap_or_default().to_owned();
        Ok(Account { user_id: field("user_id"), password, access_token: field("access_token") })
    }

    fn config(&self) -> Value {
        let generous = json!({"per_second": 100, "burst_count": 100});
        let mut config = json!({
            "server_name": self.server_name(),
            "listeners": [
                {"port": self.client_port, "type": "http", "resources": [{"names": ["client"]}],
                    "bind_addresses": [if self.open_to_lan { "0.0.0.0" } else { "127.0.0.1" }]},
                {"port": self.federation_port, "type": "http", "resources": [{"names": ["federation"]}],
                    "bind_addresses": ["127.0.0.1"], "tls": true},
            ],
            "database": {"name": "sqlite3", "args": {"database": "homeserver.db"}},
            "log_config": "log.yaml",
            "media_store_path": "media",
            "signing_key_path": "signing.key",
            "tls_certificate_path": "tls.crt",
            "tls_private_key_path": "tls.key",
            "macaroon_secret_key": self.secret,
            "registration_shared_secret": self.secret,
            "app_service_config_files": self.appservices,
            "presence": {"enabled": false},
            "rc_message": generous,
            "rc_login": {"address": generous, "account": generous},
            // Loopback and nothing else. The default key server is a public one.
            "ip_range_blacklist": ["0.0.0.0/0", "::/0"],
            "ip_range_whitelist": ["127.0.0.0/8"],
            "trusted_key_servers": [],
            "report_stats": false,
            "federation_verify_certificates": false,
            // By default one failure silences a server for ten minutes.
            "federation": {
                "destination_min_retry_interval": "1s",
                "destination_max_retry_interval": "5s",
                "max_long_retry_delay": "2s",
            },
        });
        if let Some(config) = config.as_object_mut() {
            config.extend(self.settings.clone());
            config.retain(|_, value| !value.is_null());
        }
        config
    }
}

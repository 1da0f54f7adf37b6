//! `login` and `logout`: Matrix through an ordinary account.

use std::{
    io::{IsTerminal, stdin},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use stackchan_appservice::{Credential, Session, Signing};
use stackchan_gateway::api::Command;

use tokio::sync::{Mutex, mpsc};

use crate::{
    account_names::{full_id, name_venue},
    addresses,
    config::Config,
    folder::{Folder, FolderArg, create_private_dir, write_private},
    matrix_side::{open_account, session_in},
    operator_client::OperatorClient,
    process::{ask_secret, say},
    words::words,
};

const MOST_TRIES: u32 = 3;

type Lines = Arc<Mutex<mpsc::Receiver<String>>>;

#[derive(clap::Args)]
pub(crate) struct Args {
    user: Option<String>,
    #[arg(long, value_name = "URL", value_parser = addresses::parse_url)]
    homeserver: Option<url::Url>,
    #[arg(long)]
    sso: bool,
    #[arg(long, conflicts_with = "sso")]
    recovery_key: bool,
    #[command(flatten)]
    dir: FolderArg,
}

#[derive(clap::Args)]
pub(crate) struct LogoutArgs {
    #[command(flatten)]
    dir: FolderArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let folder = args.dir.folder()?;
    let mut config = Config::load(&folder)?;
    ensure!(
        config.matrix.is_none() && config.gateway.link.is_none(),
        words!("cli-login-has-appservice", folder = folder.0.display())
    );
    let session = match session_in(&folder)? {
        Some(session) if args.recovery_key && args.user.as_ref().is_none_or(|user| user == session.user()) => session,
        Some(session) => bail!(words!("cli-login-already", folder = folder.0.display(), user = session.user())),
        None => {
            let session = sign_in(&args, &folder).await?;
            if name_venue(&folder, &config, session.user())? {
                config = Config::load(&folder)?;
                say(words!("cli-login-venue-name", name = config.gateway.venue))?;
            }
            if let Some(venue) = OperatorClient::if_running_in(&folder).await {
                venue.take_up_account().await?;
                if !args.recovery_key {
                    return say(words!("cli-login-taken-up"));
                }
            }
            session
        }
    };
    let user = session.user().to_owned();
    let ask_for_key = || ask_secret(&words!("cli-login-recovery-key")).map(|key| key.trim().to_owned());
    let unverified = || words!("cli-login-unverified", user);
    if args.recovery_key
        && let Some(venue) = venue_on_account(&folder, &user).await
    {
        venue.command(Command::Verify { recovery_key: ask_for_key()? }).await.with_context(unverified)?;
        return say(words!("cli-login-verified"));
    }
    let account = open_account(&folder, &config, session).with_context(|| words!("cli-stop-venue-first"))?;
    let recovery_key = args.recovery_key.then(ask_for_key).transpose()?;
    say(match account.sign_device(recovery_key.as_deref()).await.with_context(unverified)? {
        Signing::Signed => words!("cli-login-verified"),
        Signing::Unsigned => words!("cli-login-how-to-verify"),
    })?;
    say(format_args!("\n{}", words!("cli-login-next", folder = format!("{:?}", folder.0))))
}

pub(crate) async fn logout(args: LogoutArgs) -> Result<()> {
    let folder = args.dir.folder()?;
    let session =
        session_in(&folder)?.with_context(|| words!("cli-logout-not-signed-in", folder = folder.0.display()))?;
    // It holds the lock that a running venue would.
    let _account = open_account(&folder, &Config::load(&folder)?, session.clone())
        .with_context(|| words!("cli-stop-venue-first"))?;
    let kept = || words!("cli-logout-failed", path = folder.session().display());
    session.sign_out(&folder.keys()).await.with_context(kept)?;
    std::fs::remove_file(folder.session())?;
    say(words!("cli-logout-done", user = session.user()))
}

/// The folder's venue, if it is running on that account.
async fn venue_on_account(folder: &Folder, user: &str) -> Option<OperatorClient> {
    let client = OperatorClient::in_folder(folder).ok()?;
    let host_user = client.status().await.ok()?.link?.host_user?;
    (host_user == user).then_some(client)
}

async fn sign_in(args: &Args, folder: &Folder) -> Result<Session> {
    let user = args.user.as_deref().map(full_id);
    let of_user = user.as_deref().and_then(|user| Some(user.split_once(':')?.1.to_owned()));
    let server = args.homeserver.as_ref().map(ToString::to_string).or(of_user);
    let server = server.with_context(|| words!("cli-login-needs-server"))?;
    create_private_dir(&folder.0)?;
    let pasted = args.sso.then(read_lines);
    let mut tries = 0;
    let session = loop {
        let credential = match &pasted {
            Some(lines) => Credential::SingleSignOn { show: show_address, pasted: Box::pin(next_line(lines.clone())) },
            None => {
                let user = user.clone().with_context(|| words!("cli-login-needs-user"))?;
                Credential::Password { password: ask_secret(&words!("cli-login-password", user))?, user }
            }
        };
        tries += 1;
        match Session::try_sign_in(&server, credential).await? {
            Ok(session) => break session,
            // A script's next line may be its recovery key, which is no password.
            Err(why) if tries < MOST_TRIES && stdin().is_terminal() => {
                say(format_args!("{}\n", words!("cli-login-try-again", why)))?
            }
            Err(why) => bail!(why),
        }
    };
    write_private(&folder.session(), &serde_json::to_string_pretty(&session)?)?;
    say(words!("cli-login-done", user = session.user()))?;
    Ok(session)
}

fn show_address(address: &str) {
    let open = words!("cli-login-open-browser");
    let elsewhere = words!("cli-login-browser-elsewhere");
    let _ = say(format_args!("{open}\n\n  {address}\n\n{elsewhere}"));
}

/// A thread of its own does not keep the process from exiting.
fn read_lines() -> Lines {
    let (give, given) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut lines = stdin().lines().map_while(Result::ok).filter(|line| !line.trim().is_empty());
        lines.try_for_each(|line| give.blocking_send(line))
    });
    Arc::new(Mutex::new(given))
}

/// Never ends if nothing is pasted.
async fn next_line(lines: Lines) -> String {
    match lines.lock().await.recv().await {
        Some(line) => line,
        None => std::future::pending().await,
    }
}

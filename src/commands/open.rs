//! A start with no arguments, as by a double click: it serves, or finds the venue that runs, and opens the console.

use std::{
    io::{self, IsTerminal},
    time::Duration,
};

use anyhow::Result;
use stackchan_store::Store;

use super::serve;
use crate::{
    browser::open_in_browser,
    folder::{Folder, FolderArg},
    operator_client::{Contact, OperatorClient},
    process::{complain, say},
    seat::Exit,
    words::words,
};

const LOOK_EVERY: Duration = Duration::from_millis(100);
/// For a venue that another double click has started a moment ago.
const MOST_LOOKS: usize = 100;

pub(crate) async fn run() -> Result<()> {
    let outcome = serve_or_find().await;
    // The window of a double click closes with the program, and would take the reason along.
    if let Err(why) = &outcome
        && cfg!(windows)
        && io::stdin().is_terminal()
    {
        complain(why);
        say(words!("cli-open-press-enter"))?;
        io::stdin().read_line(&mut String::new())?;
        return Err(Exit(1).into());
    }
    outcome
}

async fn serve_or_find() -> Result<()> {
    let folder = FolderArg::of_environment().folder()?;
    if is_running(&folder).await {
        say(words!("cli-open-running"))?;
        return open_console(&folder);
    }
    let once_open = || {
        say(words!("cli-open-keep-window"))?;
        open_console(&folder)
    };
    serve::with_no_flags(&folder, once_open).await
}

async fn is_running(folder: &Folder) -> bool {
    for _ in 0..MOST_LOOKS {
        if !Store::is_in_use(&folder.gateway_store()) {
            return false;
        }
        if OperatorClient::if_running_in(folder).await.is_some() {
            return true;
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
    false
}

/// At this machine's own address, where what is typed crosses no network.
fn open_console(folder: &Folder) -> Result<()> {
    let Contact { url, token, .. } = Contact::in_folder(folder)?;
    let link = format!("{url}/console#token={token}");
    open_in_browser(&link);
    // Any other output may be a log.
    if io::stdout().is_terminal() {
        say(words!("cli-open-link", link))?;
    }
    Ok(())
}

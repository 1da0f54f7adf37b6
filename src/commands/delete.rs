//! `delete`: a line, or all lines of one speaker, whether or not the gateway runs.

use anyhow::{Result, bail};
use stackchan_appservice::withdraw_from_queues;
use stackchan_gateway::{
    api::{Deleted, Deletion},
    delete_from_record,
};
use stackchan_protocol::ConversationId;
use stackchan_store::{Batch, Error, Store};

use crate::{config::Config, folder::Folder, operator_client::GatewayArg, process::say, snapshot, words::words};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).args(["line", "from"]))]
pub(crate) struct Args {
    line: Option<u64>,
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    #[arg(long, value_name = "ID")]
    conversation: Option<ConversationId>,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let mut deletion = Deletion::default();
    deletion.conversation = args.conversation;
    deletion.line = args.line;
    deletion.speaker = args.from.map(|name| name.trim().to_owned());
    let running = args.gateway.running().await?;
    let deleted = match &running {
        Some(_) if args.gateway.has_an_idle_record()? => bail!(words!("cli-delete-other-gateway")),
        Some(client) => client.delete(deletion).await?,
        None => delete_in_folder(&args.gateway.dir.nearest()?, &deletion)?,
    };
    match deleted.lines {
        0 => say(words!("cli-delete-nothing")),
        lines if deleted.asked_rooms && running.is_some() => say(words!("cli-delete-room-asked", lines)),
        lines if deleted.asked_rooms => say(words!("cli-delete-room-asked-later", lines)),
        lines if deleted.stays_in_rooms => say(words!("cli-delete-stays-in-room", lines)),
        lines => say(words!("cli-delete-done", lines)),
    }
}

fn delete_in_folder(folder: &Folder, deletion: &Deletion) -> Result<Deleted> {
    let record = folder.existing_record()?;
    let venue = Config::load(folder)?.gateway.venue;
    let (deleted, for_rooms) = delete_from_record(&record, deletion)?;
    snapshot::clear_abandoned(folder)?;
    // The words have passed through the queues too, and may still wait there.
    for path in folder.stores()?.iter().filter(|path| **path != record) {
        match Store::open_as_it_is(path) {
            Err(Error::InUse(_)) => {}
            opened => {
                let store = opened?;
                withdraw_from_queues(&store, &venue, &for_rooms)?;
                store.apply(Batch::erasing())?;
                store.scrub()?;
            }
        }
    }
    Ok(deleted)
}

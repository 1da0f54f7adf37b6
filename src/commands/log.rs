use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use stackchan_conversation::Entry;
use stackchan_gateway::{
    api::{ApiError, ApiErrorCode, Record},
    read_record,
};
use stackchan_protocol::ConversationId;

use crate::{operator_client::GatewayArg, process::say, record_view::RecordView, seat};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// [default: the first]
    #[arg(long, value_name = "ID")]
    conversation: Option<ConversationId>,
    /// Print only the messages, and of private ones only this seat's
    #[arg(long = "as", env = "STACKCHAN_SEAT", value_name = "SEAT", hide_env_values = true)]
    seat: Option<String>,
    /// Print one ConversationEvent a line
    #[arg(long)]
    json: bool,
    /// Print one HostDecision a line, in JSON, in place of the events
    #[arg(long)]
    decisions: bool,
    /// Keep printing as the talk goes on
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let mut view = RecordView::new("here");
    let running = async {
        let client = args.gateway.connect()?;
        client.log(args.conversation.clone(), None, u64::MAX, false).await.map(|_| client)
    };
    let client = match running.await {
        Ok(client) => client,
        Err(error)
            if args.watch
                || args.gateway.gateway.is_some()
                || error.downcast_ref::<ApiError>().is_some_and(|error| error.code == ApiErrorCode::NotFound) =>
        {
            return Err(error);
        }
        Err(_) => return print_stored(&args, &mut view),
    };
    let mut after = 0;
    loop {
        let page = client.log(args.conversation.clone(), args.seat.clone(), after, args.watch).await?;
        page.records.iter().try_for_each(|record| print(&args, &mut view, record))?;
        match page.records.last() {
            Some(last) => after = last.number,
            None if args.watch => {}
            None => return Ok(()),
        }
    }
}

fn print_stored(args: &Args, view: &mut RecordView) -> Result<()> {
    let folder = args.gateway.dir.nearest()?;
    ensure!(
        folder.gateway_store().exists(),
        "no gateway has run in {}; give its folder with --dir",
        folder.0.display()
    );
    for page in read_record(&folder.gateway_store(), args.conversation.as_ref())? {
        page?.records.iter().try_for_each(|record| print(args, view, record))?;
    }
    Ok(())
}

fn print(args: &Args, view: &mut RecordView, record: &Record) -> Result<()> {
    if let Some(seat) = args.seat.as_ref().filter(|_| !args.decisions) {
        let Some(event) = seat::message_in(record).filter(|_| record.is_open_to(seat)) else { return Ok(()) };
        return say(if args.json { serde_json::to_string(event)? } else { seat::show_message(event) });
    }
    match &record.entry {
        Entry::Decision { decision } if args.decisions => say(serde_json::to_string(decision)?),
        Entry::Event { event, .. } if args.json && !args.decisions => say(serde_json::to_string(event)?),
        _ if args.json || args.decisions => Ok(()),
        entry => {
            let time =
                humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + Duration::from_millis(record.unix_ms));
            view.show(entry).map_or(Ok(()), |text| say(format_args!("{time} {text}")))
        }
    }
}

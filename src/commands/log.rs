use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::Serialize;
use stackchan_conversation::Entry;
use stackchan_gateway::{api::Record, read_record_as};
use stackchan_protocol::ConversationId;

use crate::{
    operator_client::GatewayArg, process::say, record_search::Search, record_view::RecordView, seat,
    verification::Verification, words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(long, value_name = "ID")]
    conversation: Option<ConversationId>,
    #[arg(long = "as", env = "STACKCHAN_SEAT", value_name = "SEAT", hide_env_values = true)]
    seat: Option<String>,
    #[arg(long)]
    json: bool,
    #[arg(long)]
    decisions: bool,
    #[arg(long)]
    watch: bool,
    #[arg(long)]
    numbers: bool,
    #[arg(long, conflicts_with_all = ["json", "decisions", "watch", "numbers"])]
    verify: bool,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    gateway: GatewayArg,
}

#[derive(Serialize)]
struct Stamped<'a, T> {
    #[serde(flatten)]
    entry: &'a T,
    /// When this venue recorded it.
    time: String,
    number: u64,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    if !args.verify {
        let mut view = RecordView::new(&words!("cli-log-here"));
        return read(&args, |record| print(&args, &mut view, record)).await;
    }
    let mut verification = Verification::default();
    read(&args, |record| if args.search.finds(record) { verification.check(record) } else { Ok(()) }).await?;
    verification.conclude()
}

async fn read(args: &Args, mut take: impl FnMut(&Record) -> Result<()>) -> Result<()> {
    if !args.watch && args.gateway.has_an_idle_record()? {
        return read_stored(args, take);
    }
    let running = if args.watch { Some(args.gateway.connect()?) } else { args.gateway.running().await? };
    let Some(client) = running else { return read_stored(args, take) };
    let mut after = 0;
    loop {
        let page = client.log(args.conversation.clone(), args.seat.clone(), after, args.watch).await?;
        page.records.iter().try_for_each(&mut take)?;
        match page.records.last() {
            Some(last) => after = last.number,
            None if args.watch => {}
            None => return Ok(()),
        }
    }
}

fn read_stored(args: &Args, mut take: impl FnMut(&Record) -> Result<()>) -> Result<()> {
    let record = args.gateway.dir.nearest()?.existing_record()?;
    for page in read_record_as(&record, args.conversation.as_ref(), args.seat.as_deref())? {
        page?.records.iter().try_for_each(&mut take)?;
    }
    Ok(())
}

fn print(args: &Args, view: &mut RecordView, record: &Record) -> Result<()> {
    let time = SystemTime::UNIX_EPOCH + Duration::from_millis(record.unix_ms);
    // The view needs every decision, also those that the search leaves out.
    let shown = if args.json || args.decisions { None } else { view.show(&record.entry) };
    let is_for_a_seat = args.seat.is_some() && !args.decisions;
    if !args.search.finds(record) || (is_for_a_seat && seat::message_in(record).is_none()) {
        return Ok(());
    }
    let text = match &record.entry {
        Entry::Decision { decision } if args.decisions => return say(stamped(decision, time, record.number)?),
        Entry::Event { event, .. } if args.json && !args.decisions => return say(stamped(event, time, record.number)?),
        _ if args.json || args.decisions => return Ok(()),
        Entry::Event { event, .. } if is_for_a_seat => Some(seat::show_message(event)),
        _ => shown.map(|text| format!("{} {text}", humantime::format_rfc3339_seconds(time))),
    };
    match text {
        Some(text) if args.numbers => say(format_args!("{:>5}  {text}", record.number)),
        text => text.map_or(Ok(()), say),
    }
}

fn stamped(entry: &impl Serialize, time: SystemTime, number: u64) -> Result<String> {
    Ok(serde_json::to_string(&Stamped { entry, time: humantime::format_rfc3339_millis(time).to_string(), number })?)
}

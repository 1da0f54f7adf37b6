//! `join`, `send`, `inbox`, `wait`, `leave` and `token`.

use std::{io::Read, time::Duration};

use anyhow::{Context, Result, ensure};
use stackchan_gateway::api::Until;
use stackchan_protocol::limits;

use crate::{
    process::say,
    seat::{Exit, Face, LetterArgs, Report, Seat, SeatArg},
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    seat: SeatArg,
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(crate) struct SendArgs {
    #[command(flatten)]
    letter: LetterArgs,
    #[command(flatten)]
    common: Args,
}

#[derive(clap::Args)]
pub(crate) struct WaitArgs {
    #[arg(long, value_name = "NAME", conflicts_with = "my_turn")]
    until_from: Option<String>,
    #[arg(long)]
    my_turn: bool,
    #[arg(long, value_name = "TIME", default_value = "100", value_parser = parse_timeout)]
    timeout: Duration,
    #[command(flatten)]
    common: Args,
}

pub(crate) async fn join(args: Args) -> Result<()> {
    run(args, async |seat| seat.join().await).await
}

pub(crate) async fn send(SendArgs { mut letter, common }: SendArgs) -> Result<()> {
    let send = async |seat: &Seat| {
        if letter.text == "-" {
            let mut bytes = Vec::new();
            std::io::stdin().take(limits::FRAME_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            let most = limits::EVENT_BYTES / 2;
            ensure!(bytes.len() <= limits::FRAME_BYTES, words!("cli-seat-input-too-long", most));
            letter.text = String::from_utf8(bytes).ok().with_context(|| words!("cli-seat-input-encoding"))?;
        }
        seat.send(letter).await
    };
    run(common, send).await
}

pub(crate) async fn inbox(args: Args) -> Result<()> {
    run(args, async |seat| seat.read(None, Duration::ZERO).await).await
}

pub(crate) async fn wait(WaitArgs { until_from, my_turn, timeout, common }: WaitArgs) -> Result<()> {
    let until = until_from.map_or(if my_turn { Until::MyTurn } else { Until::News }, Until::From);
    run(common, async |seat| seat.read(Some(until), timeout).await).await
}

pub(crate) async fn leave(args: Args) -> Result<()> {
    run(args, async |seat| seat.leave().await).await
}

pub(crate) async fn token(args: Args) -> Result<()> {
    run(args, async |seat| seat.token().await).await
}

/// Mail counts as received only once it has been printed, so a command that is killed loses none.
async fn run(args: Args, act: impl AsyncFnOnce(&Seat) -> Result<Report>) -> Result<()> {
    let seat = Seat::new(args.seat, Face::Shell);
    let outcome = act(&seat).await;
    let has_failed = outcome.is_err();
    let mut report = outcome.unwrap_or_else(|error| Report::of_error(&error));
    match (args.json, has_failed) {
        (true, _) => say(&report.json)?,
        (false, false) => say(&report.text)?,
        (false, true) => eprintln!("{}", crate::process::printable(&report.text)),
    }
    seat.confirm(&mut report).await.with_context(|| words!("cli-seat-shown-again"))?;
    if report.code == 0 { Ok(()) } else { Err(Exit(report.code).into()) }
}

fn parse_timeout(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| humantime::parse_duration(text).ok()).with_context(|| words!("cli-seat-bad-timeout"))
}

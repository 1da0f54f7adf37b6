//! The process's own affairs: output, logging and signals.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    sync::atomic::{AtomicBool, Ordering},
};

use anyhow::{Context, Result};
use stackchan_protocol::escape_layout_controls;
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, prelude::*};
use unicode_width::UnicodeWidthStr;

use crate::{
    config::{self, LogFormat},
    words::words,
};

static LOGS_JSON: AtomicBool = AtomicBool::new(false);

/// Standard error, for a log that quotes others.
struct EscapingLog;

/// Prints a line, in which nothing can steer the terminal. Unlike `println!`, it does not panic when the reader has gone.
pub(crate) fn say(line: impl Display) -> Result<()> {
    say_in_colour(&escape_layout_controls(&line.to_string()))
}

/// Prints an indented row of a table, whose labels take `width` columns. Kana and kanji take two each.
pub(crate) fn say_row(label: &str, width: usize, value: impl Display) -> Result<()> {
    say(format_args!("  {label}{} {value}", " ".repeat(width.saturating_sub(label.width()))))
}

/// For text that is all our own.
pub(crate) fn say_in_colour(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

pub(crate) fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Keeps others' text to one line, which reads in the order in which it was written.
pub(crate) fn printable(text: &str) -> String {
    escape_layout_controls(&text.replace(char::is_control, " ")).into_owned()
}

/// Logs to standard error. Libraries log errors only, since their details can hold tokens and lines.
pub(crate) fn start_logging(log: &config::Log) -> Result<()> {
    let level: LevelFilter = log.level.parse().with_context(|| words!("cli-bad-log-level"))?;
    let targets = Targets::new().with_default(LevelFilter::ERROR.min(level)).with_target("stackchan", level);
    let format = tracing_subscriber::fmt::layer().with_writer(|| EscapingLog).with_target(false);
    let format = match log.format {
        LogFormat::Text => format.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => format.json().flatten_event(true).with_current_span(false).with_span_list(false).boxed(),
    };
    LOGS_JSON.store(log.format == LogFormat::Json, Ordering::Relaxed);
    Ok(tracing_subscriber::registry().with(format).with(targets).try_init()?)
}

impl Write for EscapingLog {
    /// It gets one whole entry at a time. The logger escapes ESC in what is logged, so one that is left is its colour.
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(entry);
        let escaped: Vec<_> = text.split('\x1b').map(escape_layout_controls).collect();
        io::stderr().write_all(escaped.join("\x1b").as_bytes()).map(|()| entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

/// Says why the process ends, in the form of its log.
pub(crate) fn complain(error: &anyhow::Error) {
    if LOGS_JSON.load(Ordering::Relaxed) {
        tracing::error!("{error:#}");
    } else {
        let why = crate::words::describe_error(error);
        eprintln!("{}", words!("cli-error", why = escape_layout_controls(&why)));
    }
}

/// Asks on the terminal without showing what is typed, or else takes the next line of standard input.
pub(crate) fn ask_secret(what: &str) -> Result<String> {
    let mut secret = String::new();
    if io::stdin().is_terminal() {
        secret = rpassword::prompt_password(format!("{what}: "))?;
    } else {
        io::stdin().read_line(&mut secret)?;
    }
    let secret = secret.trim_end_matches(['\r', '\n']);
    anyhow::ensure!(!secret.is_empty(), words!("cli-no-secret", what));
    Ok(secret.to_owned())
}

/// A token that is cancelled by Ctrl-C, or by the system's request to stop.
pub(crate) fn stop_signal() -> Result<CancellationToken> {
    let stop = CancellationToken::new();
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    for mut signal in signals {
        let stop = stop.clone();
        tokio::spawn(async move {
            signal.recv().await;
            stop.cancel();
        });
    }
    Ok(stop)
}

//! What `--help` says, from `help.ftl` in the catalogue.
//!
//! | Id | Text |
//! |---|---|
//! | `help-robots-add` | what `robots add` does |
//! | `help-robots-add--address` | its argument whose field is `address` |
//! | `help--dir` | the argument `dir` of any command that has no text of its own for it |
//! | `help-after-join` | what follows the options of `join` |

use clap::Command;
use stackchan_protocol::{Language, look_up};

/// Gives the whole tree its texts. What the catalogue has no id for stays as it is.
pub(crate) fn describe(program: Command, language: Language) -> Command {
    describe_from(program, "", language)
}

fn describe_from(mut command: Command, prefix: &str, language: Language) -> Command {
    let path = format!("{prefix}{}", command.get_name());
    if let Some(about) = look_up(language, &format!("help-{path}")) {
        command = command.about(about);
    }
    if let Some(after) = look_up(language, &format!("help-after-{path}")) {
        command = command.after_help(after);
    }
    command = command.mut_args(|argument| {
        let own = look_up(language, &format!("help-{path}--{}", argument.get_id()));
        match own.or_else(|| look_up(language, &format!("help--{}", argument.get_id()))) {
            Some(help) => argument.help(help),
            None => argument,
        }
    });
    // The program's own name is no part of a command's path.
    let prefix = if path == env!("CARGO_PKG_NAME") { String::new() } else { format!("{path}-") };
    command.mut_subcommands(|inner| describe_from(inner, &prefix, language))
}

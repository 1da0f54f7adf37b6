//! `talk`: the operator's commands of the one table.

use anyhow::{Result, anyhow};
use clap::{Arg, ArgAction, ArgMatches};
use stackchan_conversation::{Actor, Argument, Command, Form, Given};
use stackchan_gateway::api::Unspoken;
use stackchan_protocol::ConversationId;

use crate::{
    operator_client::GatewayArg,
    process::say,
    words::{language, words},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    #[arg(long, value_name = "ID", global = true)]
    conversation: Option<ConversationId>,
    #[command(flatten)]
    gateway: GatewayArg,
}

struct Action {
    command: &'static Command,
    given: Given,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let Action { command, given } = args.action;
    let control = command.control(&given).map_err(|why| anyhow!(why.in_language(language())))?;
    if let Some(unspoken) = args.gateway.connect()?.steer(args.conversation, control).await?.unspoken {
        return say(match unspoken {
            Unspoken::Withheld => words!("cli-talk-withheld"),
            Unspoken::Silenced => words!("cli-talk-silenced"),
            Unspoken::Paused => words!("cli-talk-paused"),
        });
    }
    command.caveat().map_or(Ok(()), |caveat| say(caveat.in_language(language())))
}

/// Moves in requests have commands of their own.
fn commands() -> impl Iterator<Item = &'static Command> {
    Command::all_for(Actor::Operator).filter(|command| !command.is_a_move())
}

fn describe(argument: &Argument) -> Arg {
    let described = Arg::new(argument.name);
    let placeholder = || argument.placeholder.map(|placeholder| placeholder().in_english()).unwrap_or_default();
    match argument.form {
        Form::Value => described.required(true).value_name(argument.name.to_uppercase()),
        Form::Values => described.required(true).num_args(1..).value_name(placeholder()),
        Form::Option => described.long(argument.name).value_name(placeholder()),
        Form::Options => described.long(argument.name).action(ArgAction::Append).value_name(placeholder()),
        Form::Switch => described.long(argument.name).action(ArgAction::SetTrue),
    }
}

impl clap::Subcommand for Action {
    fn augment_subcommands(talk: clap::Command) -> clap::Command {
        talk.subcommands(commands().map(|command| {
            let help = command.help().map(|help| help.in_language(language())).unwrap_or_default();
            clap::Command::new(command.name()).about(help).args(command.arguments().iter().map(describe))
        }))
    }

    fn augment_subcommands_for_update(talk: clap::Command) -> clap::Command {
        Self::augment_subcommands(talk)
    }

    fn has_subcommand(name: &str) -> bool {
        commands().any(|command| command.name() == name)
    }
}

impl clap::FromArgMatches for Action {
    fn from_arg_matches(talk: &ArgMatches) -> Result<Self, clap::Error> {
        let found = commands().find_map(|command| Some((command, talk.subcommand_matches(command.name())?)));
        let (command, matches) = found.ok_or_else(|| clap::Error::new(clap::error::ErrorKind::MissingSubcommand))?;
        let mut given = Given::default();
        for argument in command.arguments() {
            if argument.form != Form::Switch {
                matches
                    .get_many::<String>(argument.name)
                    .into_iter()
                    .flatten()
                    .for_each(|value| given.add(*argument, value));
            } else if matches.get_flag(argument.name) {
                given.add(*argument, "");
            }
        }
        Ok(Self { command, given })
    }

    fn update_from_arg_matches(&mut self, talk: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(talk)?;
        Ok(())
    }
}

//! The reference passes' own flags, as arguments made from the optimizer's table.

use clap::{Arg, ArgAction, ArgMatches, Command};
use optimizer::{Flag, Options};

#[derive(Clone, Debug, Default)]
pub struct PassFlags(pub Options);

impl clap::Args for PassFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Flag::all().map(|flag| {
            let arg = Arg::new(flag.names[0])
                .long(flag.names[0])
                .visible_aliases(&flag.names[1..])
                .help(format!("{} [default: {}]", flag.help, flag.default))
                .help_heading("Flags of the reference passes")
                .hide_short_help(true)
                .action(ArgAction::Append);
            if flag.is_switch {
                arg.value_name("BOOL")
                    .num_args(0..=1)
                    .require_equals(true)
                    .default_missing_value("true")
            } else {
                arg.value_name("N")
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for PassFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for name in Flag::all().map(|flag| flag.names[0]) {
            if let Some(value) = matches.get_many::<String>(name).and_then(Iterator::last) {
                let set = self.0.set(&format!("{name}={value}"));
                set.map_err(|error| clap::Error::raw(clap::error::ErrorKind::InvalidValue, error))?;
            }
        }
        Ok(())
    }
}

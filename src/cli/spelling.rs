//! Accepts `opt`'s habits: long flags with one dash, and passes named as flags.

use std::ffi::OsString;

use clap::Command;
use optimizer::Pass;

/// Rewrites the arguments into the spelling that `clap` parses. Values are never touched.
pub fn normalize(root: &Command, args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut args: Vec<OsString> = args.collect();
    let first_word = args.iter().skip(1).find(|arg| !arg.as_encoded_bytes().starts_with(b"-"));
    let command = first_word.and_then(|name| root.find_subcommand(name)).unwrap_or(root);
    let mut is_value = false;
    for arg in args.iter_mut().skip(1).take_while(|arg| *arg != "--") {
        let Some(word) =
            arg.to_str().filter(|word| !std::mem::take(&mut is_value) && word.starts_with('-'))
        else {
            is_value = false;
            continue;
        };
        let bare = word.trim_start_matches('-');
        let name = bare.split('=').next().unwrap_or(bare);
        let short = command
            .get_arguments()
            .find(|known| known.get_short().is_some_and(|short| name.starts_with(short)));
        let long = command.get_arguments().find(|known| {
            known.get_long() == Some(name)
                || known.get_all_aliases().is_some_and(|aliases| aliases.contains(&name))
        });
        let known = if name.len() == 1 { short } else { long };
        is_value = name == bare
            && known.is_some_and(|known| {
                known.get_action().takes_values() && !known.is_require_equals_set()
            });

        // `-j2` and `-vv` are short flags; any other long word is a long flag, even a mistyped one.
        let joined = long.is_none()
            && short.is_some()
            && name.chars().nth(1).is_some_and(|c| !c.is_ascii_alphabetic());
        let joined = joined || name.bytes().all(|letter| letter == b'v');
        // `-O2` is no pass of ours either, and the error then lists those that are.
        if bare.parse::<Pass>().is_ok() || matches!(bare.as_bytes(), [b'O', _]) {
            *arg = format!("--passes={bare}").into();
        } else if name.len() > 1 && !joined && name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            *arg = format!("--{bare}").into();
        } else if bare.len() == 1 && short.is_some() {
            *arg = format!("-{bare}").into();
        }
    }
    args
}

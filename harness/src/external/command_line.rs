//! The text of `--against`, and how it becomes a process.

use std::path::Path;
use std::process::Command;

use crate::Error;
use crate::shell::quote;

#[derive(Clone, Debug)]
pub(super) struct CommandLine {
    text: String,
    words: Vec<String>,
    /// Plain words run without a shell, so that `-passes=default<O2>` needs no second layer of quotes.
    needs_shell: bool,
}

impl CommandLine {
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        let unusable = |problem: &str| Error::Command {
            command: text.to_owned(),
            problem: problem.to_owned(),
        };
        let words = shlex::split(text).ok_or_else(|| unusable("has a quote that is not closed"))?;
        let program = words.first().ok_or_else(|| unusable("is not a command: it is empty"))?;
        let redirects =
            |word: &str| word.trim_start_matches(['1', '2']).starts_with(['<', '>', '~']);
        let bare = unquoted(text);
        let needs_shell = bare.contains(['|', ';', '&', '$', '`', '\n'])
            || program.contains(['=', '('])
            || bare.split_whitespace().any(redirects);
        Ok(Self { text: text.to_owned(), words, needs_shell })
    }

    /// For words that no shell is to see.
    pub(super) fn of_words(words: Vec<String>) -> Self {
        Self { text: quote(&words), words, needs_shell: false }
    }

    pub(super) fn words(&self) -> &[String] {
        &self.words
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn needs_shell(&self) -> bool {
        self.needs_shell
    }

    pub(super) fn names_input(&self) -> bool {
        self.text.contains("{in}")
    }

    pub(super) fn names_output(&self) -> bool {
        self.text.contains("{out}")
    }

    /// Which word is the first to name LLVM's `opt`, as in `timeout 5 build/bin/opt -S`.
    pub(super) fn opt_position(&self) -> Option<usize> {
        self.words.iter().position(|word| {
            let stem = Path::new(word).file_stem().and_then(|stem| stem.to_str()).unwrap_or("");
            stem.strip_prefix("opt").is_some_and(|rest| rest.chars().all(|c| c == '-' || c.is_ascii_digit()))
                // `optwitness opt` is not LLVM's.
                && !self.words[0].ends_with("optwitness")
        })
    }

    /// The 14 of `opt-14`.
    pub(super) fn release_in_name(&self) -> Option<u8> {
        self.words[self.opt_position()?].rsplit_once("opt-")?.1.parse().ok()
    }

    pub(super) fn command(&self, input: &str, output: &str) -> Command {
        let fill = |text: &str, input: &str, output: &str| {
            text.split("{in}")
                .map(|part| part.replace("{out}", output))
                .collect::<Vec<_>>()
                .join(input)
        };
        let mut command;
        if self.needs_shell {
            // Without pipefail, the last command of a pipe would hide the failure of an earlier one.
            let bash = Path::new("/bin/bash");
            command = Command::new(if bash.exists() { bash } else { Path::new("sh") });
            command.args(["-o", "pipefail"].iter().filter(|_| bash.exists()));
            command.arg("-c").arg(fill(&self.text, &quote([input]), &quote([output])));
        } else {
            command = Command::new(&self.words[0]);
            command.args(self.words[1..].iter().map(|word| fill(word, input, output)));
        }
        // Symbolizing a crash takes LLVM seconds. Without it the trace still names exported functions.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        command
    }
}

/// The text with a letter in place of each character that quotes protect from a shell.
fn unquoted(text: &str) -> String {
    let mut open = None;
    let protect = |letter| match (open, letter) {
        (None, '\'' | '"') => open.replace(letter).unwrap_or('q'),
        (Some(quote), _) if quote == letter => open.take().unwrap_or('q'),
        (None, _) | (Some('"'), '$' | '`' | '\\') => letter,
        _ => 'q',
    };
    // An escaped quote would upset the count, so such a line is left as it is.
    if text.contains("\\\"") || text.replace(r"'\''", "").contains("\\'") {
        text.to_owned()
    } else {
        text.replace(r"'\''", "q").chars().map(protect).collect()
    }
}

/// The command as it would be typed into a shell.
pub(crate) fn shell_line(text: &str) -> String {
    match CommandLine::parse(text) {
        Ok(line) if !line.needs_shell => quote(&line.words),
        _ => format!("({text})"),
    }
}

/// The command with absolute paths for the files that it names, so that it runs in any folder.
pub(crate) fn from_anywhere(text: &str) -> String {
    let (Ok(line), Ok(here)) = (CommandLine::parse(text), std::env::current_dir()) else {
        return text.to_owned();
    };
    let absolute = |(index, word): (usize, &String)| {
        let (flag, path) =
            word.split_at(word.find('=').filter(|_| word.starts_with('-')).map_or(0, |at| at + 1));
        // A program with a bare name is looked for on the PATH, and a folder is more likely a word like `.`.
        let is_file = Path::new(path).is_file() && (index > 0 || path.contains('/'));
        let whole = here.join(path.trim_start_matches("./"));
        if is_file { format!("{flag}{}", whole.display()) } else { word.clone() }
    };
    let words: Vec<_> = line.words.iter().enumerate().map(absolute).collect();
    match line.needs_shell {
        _ if words == line.words => text.to_owned(),
        true => format!("cd {} && {text}", quote([here.to_string_lossy()])),
        false => quote(words),
    }
}

//! An optimizer that is a command, or a `callback` in its place.
//!
//! Each run is bounded in time and output. A crash, a hang or invalid output is a [`Breakage`], which
//! counts against the optimizer. A module that it and we cannot exchange is an [`Error`], which does not.

mod callback;
mod command_line;
mod complaint;
mod opt;
mod trace;

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ir::{Dialect, Module};

use self::callback::Callback;
pub use self::callback::{Response, with_callback};
use self::command_line::CommandLine;
pub(crate) use self::command_line::{from_anywhere, shell_line};
pub(crate) use self::complaint::{breakage, excerpt};
pub(crate) use self::opt::{Opt, arguments, keeping, leaf_name, leaves, loading_flags};
use crate::optimizer::print_for;
use crate::process::{self, Ending, Finished, Limits};
use crate::{Breakage, Error, Optimized, bitcode, files};

/// A command that reads a module on stdin and writes one to stdout, or names `{in}` and `{out}`.
#[derive(Clone, Debug)]
pub struct External {
    line: CommandLine,
    /// Is asked in place of running the line.
    callback: Option<Callback>,
    timeout: Duration,
    release: Option<Dialect>,
    skip_status: Option<u8>,
    varies_text: bool,
    /// Which word names LLVM's `opt`.
    opt: Option<usize>,
    /// Where it runs, if not where we do.
    folder: Option<PathBuf>,
    /// What its `opt` has told. Commands that are derived from this one share the first two.
    version: Arc<OnceLock<Option<String>>>,
    pass_flags: Arc<OnceLock<Vec<(String, String)>>>,
    expanded: Arc<OnceLock<Option<String>>>,
}

/// Every release of LLVM, and any optimizer worth testing, reads this.
const TRIVIAL_MODULE: &[u8] = b"define i32 @identity(i32 %x) {\nentry:\n  ret i32 %x\n}\n";

impl External {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
    /// The cause of a crash that is a timeout.
    pub(crate) const HANGS: &str = "it hangs";

    /// Without `release`, it is found out from the command where that is possible.
    pub fn new(command: &str, release: Option<Dialect>, timeout: Duration) -> Result<Self, Error> {
        Ok(Self::of_line(CommandLine::parse(command)?, release, timeout))
    }

    fn of_line(line: CommandLine, release: Option<Dialect>, timeout: Duration) -> Self {
        let (version, pass_flags, expanded) = Default::default();
        let opt = line.opt_position();
        Self {
            line,
            callback: None,
            timeout,
            release,
            skip_status: None,
            varies_text: false,
            opt,
            folder: None,
            version,
            pass_flags,
            expanded,
        }
    }

    /// LLVM's `opt` under any name, with no arguments yet.
    pub(crate) fn of_opt(program: &str, timeout: Duration) -> Result<Self, Error> {
        let line = CommandLine::of_words(vec![program.to_owned()]);
        let external = Self { opt: Some(0), ..Self::of_line(line, None, timeout) };
        match external.version() {
            Some(_) => Ok(external),
            None => Err(external
                .unusable("cannot be started, or is not LLVM's opt; --opt names it".to_owned())),
        }
    }

    /// Another command, in which the same `opt` has the same place.
    fn with_words(&self, words: Vec<String>) -> Self {
        Self { line: CommandLine::of_words(words), expanded: Arc::default(), ..self.clone() }
    }

    pub(crate) fn with_arguments(&self, more: &[String]) -> Self {
        self.with_words([self.line.words(), more].concat())
    }

    #[must_use]
    pub(crate) fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }

    pub fn opt_program(&self) -> Option<&str> {
        Some(&self.line.words()[self.opt?])
    }

    /// `None` unless the command is one call of LLVM's `opt`.
    pub(crate) fn opt(&self) -> Option<Opt<'_>> {
        Some(Opt { external: self, start: self.opt.filter(|_| !self.line.needs_shell())? + 1 })
    }

    /// The same command, which declines a module by exiting with this status.
    #[must_use]
    pub fn skipping(self, skip_status: Option<u8>) -> Self {
        Self { skip_status, ..self }
    }

    /// The same command, which gets its modules as front ends write them.
    #[must_use]
    pub fn varying_text(self, varies_text: bool) -> Self {
        Self { varies_text, ..self }
    }

    pub fn varies_text(&self) -> bool {
        self.varies_text
    }

    /// What the command gets for this text.
    pub(crate) fn written<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        if self.varies_text { crate::vary::commented(text).into() } else { text.into() }
    }

    pub fn skip_status(&self) -> Option<u8> {
        self.skip_status
    }

    pub fn command(&self) -> &str {
        self.line.text()
    }

    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// The same command with another limit on its time.
    #[must_use]
    pub(crate) fn with_timeout(&self, timeout: Duration) -> Self {
        Self { timeout, ..self.clone() }
    }

    /// What the command's `opt` says that it is. Other programs are not asked: they may not know `--version`.
    pub fn version(&self) -> Option<&str> {
        let ask = || {
            let finished = self.ask_opt(&["--version"], b"")?;
            let text = String::from_utf8_lossy(&finished.stdout);
            text.lines()
                .find(|line| line.contains("LLVM version"))
                .map(|line| line.trim().to_owned())
        };
        self.version.get_or_init(ask).as_deref()
    }

    pub fn dialect(&self) -> Dialect {
        self.release.unwrap_or_else(|| self.detected_dialect())
    }

    fn detected_dialect(&self) -> Dialect {
        let from_version =
            || self.version()?.split_once("LLVM version ")?.1.split('.').next()?.parse().ok();
        self.line
            .release_in_name()
            .or_else(from_version)
            .and_then(Dialect::new)
            .unwrap_or(Dialect::LATEST)
    }

    /// Fails unless the command can optimize a trivial module.
    pub fn probe(&self) -> Result<(), Error> {
        let problem = match self.clone().varying_text(false).run(TRIVIAL_MODULE) {
            Ok(Ok(_)) | Err(Error::Declined { .. }) => return Ok(()),
            Ok(Err(breakage)) => breakage.to_string(),
            Err(Error::Refused { message, .. }) => message,
            Err(error) => return Err(error),
        };
        let hint =
            "It must read LLVM IR text on stdin and write it to stdout, or name {in} and {out}";
        let quoting = if self.line.needs_shell() {
            ". This line runs in a shell, so quote words with < > or ;"
        } else {
            ""
        };
        Err(self.unusable(format!(
            "does not work on even a trivial module: {problem}\n{hint}{quoting}"
        )))
    }

    pub(crate) fn optimize(
        &self,
        source: &Module,
        text: Option<&[u8]>,
    ) -> Result<Result<Optimized, Breakage>, Error> {
        let first = text.map(|text| self.run(text));
        match first {
            None | Some(Err(Error::Refused { .. })) => {
                // A file that is refused may be in the dialect of another release.
                let printed = print_for(source, self.dialect())?.into_bytes();
                first.filter(|_| text == Some(&printed)).unwrap_or_else(|| self.run(&printed))
            }
            Some(result) => result,
        }
    }

    /// Runs the command on a module's text, and reads what it wrote.
    pub(crate) fn run(&self, input: &[u8]) -> Result<Result<Optimized, Breakage>, Error> {
        if let Some(callback) = &self.callback {
            return callback.run(input, self.release);
        }
        let input = &*self.written(input);
        // Inlining and unrolling make a module grow, but not by this much.
        let limits = Limits {
            time: self.timeout,
            output: (input.len() * 32).clamp(16 << 20, files::SIZE_LIMIT as usize),
        };
        log::debug!("running `{}` on {} bytes", self.command(), input.len());
        let Finished { ending, stdout, stderr } = self.spawn(input, limits)?;
        let stderr = String::from_utf8_lossy(&stderr);
        let crash = |cause: &str, fact: String| {
            Ok(Err(Breakage::crash(cause, format!("{fact}\n{}", excerpt(&stderr)))))
        };
        match ending {
            Ending::Interrupted => Err(Error::Interrupted),
            Ending::TimedOut => crash(
                Self::HANGS,
                format!("no result after {:?}; --timeout raises the limit", self.timeout),
            ),
            Ending::Flooded => crash(
                "it floods its output",
                format!("more than {} MiB of output", limits.output >> 20),
            ),
            Ending::Exited(status)
                if self.skip_status.is_some_and(|skip| status.code() == Some(skip.into())) =>
            {
                Err(Error::Declined { command: self.command().to_owned() })
            }
            Ending::Exited(status) if !status.success() => {
                match complaint::refusal(status, &stderr).or_else(|| self.complaint_about(input)) {
                    Some(message) => {
                        Err(Error::Refused { command: self.command().to_owned(), message })
                    }
                    None => Ok(Err(complaint::breakage(status, &stderr))),
                }
            }
            Ending::Exited(_) if stdout.trim_ascii().is_empty() => {
                crash("it writes nothing", "the output is empty".to_owned())
            }
            Ending::Exited(_) => {
                match Optimized::from_text(self.as_text(stdout)?, Some(self.dialect())) {
                    Err(Breakage { output: Some(output), detail, .. })
                        if self.verifies(&output) =>
                    {
                        Err(Error::Foreign { command: self.command().to_owned(), message: detail })
                    }
                    judged => Ok(judged),
                }
            }
        }
    }

    /// Bitcode that no tool can read stays as it is, and is then invalid output.
    fn as_text(&self, output: Vec<u8>) -> Result<Vec<u8>, Error> {
        let original = bitcode::is_bitcode(&output).then(|| output.clone());
        match bitcode::to_text("the output", output, self.opt_program()) {
            Err(Error::Format { .. }) => Ok(original.unwrap_or_default()),
            result => result,
        }
    }

    /// Whether the command has an `opt`, and that accepts the module.
    fn verifies(&self, module: &[u8]) -> bool {
        self.verify(module).is_some_and(|finished| finished.succeeded())
    }

    /// What the command's `opt` says of a module that it rejects while it accepts another.
    pub(crate) fn complaint_about(&self, module: &[u8]) -> Option<String> {
        let finished =
            self.verify(module).filter(|finished| matches!(finished.ending, Ending::Exited(_)))?;
        let said = String::from_utf8_lossy(&finished.stderr);
        // Any crash of a wrapper that is named `opt` would otherwise pass for a refusal.
        let is_verdict = ["rror", "Broken module", "broken"].iter().any(|word| said.contains(word));
        (!finished.succeeded() && is_verdict)
            .then(|| excerpt(said.split("PLEASE submit").next().unwrap_or_default()))
    }

    fn verify(&self, module: &[u8]) -> Option<Finished> {
        let flags = loading_flags(&self.line.words()[self.opt? + 1..]);
        self.ask_opt(&[&flags[..], &["-passes=verify", "-disable-output"]].concat(), module)
    }

    /// Runs the command with room for a long log, and judges nothing.
    pub(crate) fn run_raw(&self, input: &[u8]) -> Result<Finished, Error> {
        log::debug!("running `{}` on {} bytes", excerpt(self.command()), input.len());
        self.spawn(input, Limits { time: self.timeout, output: files::SIZE_LIMIT as usize })
    }

    pub(crate) fn ask_opt(&self, args: &[&str], input: &[u8]) -> Option<Finished> {
        let mut command = std::process::Command::new(self.opt_program()?);
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        process::run(command.args(args), input, Limits { time: self.timeout, output: 1 << 20 }).ok()
    }

    /// The words that ask for this optimizer on our own command line, not quoted.
    pub(crate) fn words(&self) -> Vec<String> {
        let mut words = vec!["--against".to_owned(), self.command().to_owned()];
        if self.dialect() != self.detected_dialect() {
            words.push(format!("--llvm={}", self.dialect().release()));
        }
        if self.timeout != Self::DEFAULT_TIMEOUT {
            words.push(format!("--timeout={}", self.timeout.as_secs_f64()));
        }
        words.extend(self.skip_status.map(|status| format!("--skip-status={status}")));
        words.extend(self.varies_text.then(|| "--vary-text".to_owned()));
        words
    }

    /// The result's `stdout` is the module, wherever the command wrote it.
    fn spawn(&self, input: &[u8], limits: Limits) -> Result<Finished, Error> {
        let cannot_start = |cause: io::Error| self.unusable(format!("cannot be started: {cause}"));
        let command = |input: &str, output: &str| {
            let mut command = self.line.command(input, output);
            self.folder
                .iter()
                .for_each(|folder| _ = command.current_dir(folder).env("TMPDIR", folder));
            command
        };
        if !self.line.names_input() && !self.line.names_output() {
            return process::run(&mut command("", ""), input, limits).map_err(cannot_start);
        }
        let folder = files::scratch_folder()?;
        let (input_path, output_path) = (folder.path().join("in.ll"), folder.path().join("out.ll"));
        if self.line.names_input() {
            std::fs::write(&input_path, input).map_err(Error::file("write", &input_path))?;
        }
        let mut command = command(&input_path.to_string_lossy(), &output_path.to_string_lossy());
        let overflowing =
            || output_path.metadata().is_ok_and(|file| file.len() > limits.output as u64);
        let stdin = if self.line.names_input() { &[] } else { input };
        let mut finished = process::run_watching(&mut command, stdin, limits, overflowing)
            .map_err(cannot_start)?;
        if self.line.names_output() {
            let written = matches!(finished.ending, Ending::Exited(_)) && output_path.exists();
            finished.stdout = if written { files::read(&output_path)? } else { Vec::new() };
        }
        Ok(finished)
    }

    fn unusable(&self, problem: String) -> Error {
        Error::Command { command: self.command().to_owned(), problem }
    }
}

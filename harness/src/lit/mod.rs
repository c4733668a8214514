//! Checks the `opt` commands in the `RUN:` lines of lit tests.
//!
//! No shell starts, and no program but the user's `opt`. It runs in a scratch folder, and is given no
//! path outside it but those of its plugins. Whatever goes wrong with one file is that file's result.

mod command;
mod features;
mod line;
mod script;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use serde_json::Value;

use self::command::{Command, Place};
use self::features::Features;
use self::line::Stage;
use crate::check::Outcome;
use crate::external::{excerpt, leaf_name, loading_flags};
use crate::process::Ending;
use crate::shell::quote;
use crate::steps::names;
use crate::{
    Error, External, Optimizer, Request, Settings, Target, files, is_interrupted, panics, parallel,
    text,
};

/// One `opt` command of a test file, or the file itself if it has none.
pub struct Test {
    pub path: PathBuf,
    pub line: usize,
    /// As it was run, or as it stands in the file if it was not.
    pub command: String,
    /// Its passes, by which it is known again.
    pub passes: String,
    pub answer: Answer,
}

pub enum Answer {
    Skipped(Skip),
    /// The file or a module could not be read.
    Unreadable(String),
    /// The report of a check, as JSON and as text.
    Checked(Value, String),
}

/// Why a command is not for us to check.
#[derive(Clone)]
pub struct Skip {
    pub cause: &'static str,
    pub detail: String,
}

impl Skip {
    fn new(cause: &'static str, detail: &str) -> Self {
        Self { cause, detail: excerpt(detail) }
    }
}

pub struct Suite {
    /// The program alone.
    opt: External,
    features: Features,
    settings: Settings,
}

/// The test files that these files and folders stand for. As in LLVM's tree, `Inputs` holds none.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let is_test = |root: &Path, file: &Path| {
        let is_input =
            file.strip_prefix(root).is_ok_and(|below| below.iter().any(|part| part == "Inputs"));
        file == root || !is_input && file.extension().is_some_and(|extension| extension == "ll")
    };
    Ok(paths
        .iter()
        .map(|root| files::find(root, |file| is_test(root, file)))
        .collect::<Result<Vec<_>, _>>()?
        .concat())
}

/// A module that passes from one stage to another, and the test file if it is just that.
#[derive(Clone)]
struct Flow<'a> {
    bytes: Vec<u8>,
    file: Option<&'a Path>,
}

impl Suite {
    /// `settings.time` is for each command.
    pub fn new(opt: &str, timeout: std::time::Duration, settings: Settings) -> Result<Self, Error> {
        settings.solver()?;
        // It is started in other folders.
        let program = if opt.contains('/') {
            std::path::absolute(opt).map_err(Error::file("find", opt.as_ref()))?
        } else {
            opt.into()
        };
        let opt = External::of_opt(&program.to_string_lossy(), timeout)?;
        let version =
            opt.ask_opt(&["--version"], b"").map(|finished| finished.stdout).unwrap_or_default();
        let has_target = |target: &str| {
            load(&opt, &[format!("-mtriple={target}")], b"").is_ok_and(|loaded| loaded.is_ok())
        };
        Ok(Self {
            features: Features::new(&String::from_utf8_lossy(&version), has_target),
            opt,
            settings,
        })
    }

    /// `progress` hears of each file's tests as they are done. After Ctrl-C it gives those so far.
    pub fn run(
        &self,
        files: &[PathBuf],
        jobs: usize,
        progress: &(dyn Fn(&[Test]) + Sync),
    ) -> Result<Vec<Test>, Error> {
        let run = |path: &PathBuf| {
            let mut tests = Vec::new();
            let result = panics::catch(|| {
                self.run_file(path, &mut tests).map_err(|error| error.to_string())
            });
            let answer =
                match result.unwrap_or_else(|panic| Err(format!("internal error: {panic}"))) {
                    _ if is_interrupted() => None,
                    Err(error) => Some(Answer::Unreadable(error)),
                    Ok(()) => {
                        tests.is_empty().then(|| Answer::Skipped(Skip::new("no opt command", "")))
                    }
                };
            tests.extend(answer.map(|answer| Test {
                path: path.clone(),
                line: 1,
                command: String::new(),
                passes: String::new(),
                answer,
            }));
            progress(&tests);
            tests
        };
        Ok(parallel::pool(jobs)?.install(|| {
            files.par_iter().filter(|_| !is_interrupted()).flat_map_iter(run).collect()
        }))
    }

    fn run_file(&self, path: &Path, tests: &mut Vec<Test>) -> Result<(), Error> {
        let clean =
            |bytes: Vec<u8>| ir::decode(&bytes).map(std::borrow::Cow::into_owned).unwrap_or(bytes);
        let own = clean(files::read(path)?);
        let script = script::read(&String::from_utf8_lossy(&own), &self.features);
        let (scratch, test) = (
            files::scratch_folder()?,
            std::path::absolute(path).map_err(Error::file("find", path))?,
        );
        let place = Place { test: &test, scratch: scratch.path() };
        // What earlier commands would have written is kept here, never on disk.
        let mut written = HashMap::from([(
            test.to_string_lossy().into_owned(),
            Flow { bytes: own, file: Some(path) },
        )]);
        for run in &script.runs {
            let Some(stages) = line::stages(&run.text) else {
                let answer = Answer::Skipped(Skip::new("a quote is not closed", &run.text));
                tests.push(Test {
                    path: path.into(),
                    line: run.line,
                    command: String::new(),
                    passes: String::new(),
                    answer,
                });
                continue;
            };
            let mut piped: Option<Flow<'_>> = None;
            for stage in stages {
                let open = |name: Option<&String>| match name
                    .filter(|name| *name != "-")
                    .or(stage.input.as_ref())
                {
                    Some(name) => {
                        let name = place.substitute(name).ok()?;
                        let on_disk = || {
                            Some(Flow {
                                bytes: clean(
                                    files::read(
                                        Some(Path::new(&name))
                                            .filter(|path| path.is_absolute() && path.is_file())?,
                                    )
                                    .ok()?,
                                ),
                                file: None,
                            })
                        };
                        written.get(&name).cloned().or_else(on_disk)
                    }
                    None => piped.clone().filter(|_| stage.is_piped),
                };
                let mut test = Test {
                    path: path.into(),
                    line: run.line,
                    command: quote(&stage.words),
                    passes: String::new(),
                    answer: Answer::Unreadable(String::new()),
                };
                let (flow, output) = match self.classify(&stage, &place)? {
                    Role::Other => (None, None),
                    Role::Copy(Command { input, output, .. }) => (open(input.as_ref()), output),
                    Role::Opt(command) => {
                        let command =
                            script.excuse.as_ref().map_or(command, |(keyword, condition)| {
                                Err(Skip::new(keyword, condition))
                            });
                        let output =
                            command.as_ref().ok().and_then(|command| command.output.clone());
                        let checked =
                            command.and_then(|command| match open(command.input.as_ref()) {
                                Some(input) => {
                                    Ok(self.check(&command.flags, &input, &place, &mut test))
                                }
                                None => Err(Skip::new("its input comes from another command", "")),
                            });
                        let flow;
                        (test.answer, flow) = match checked {
                            Err(skip) => (Answer::Skipped(skip), None),
                            Ok(Err(Error::Interrupted)) => return Err(Error::Interrupted),
                            Ok(result) => result.unwrap_or_else(|error| {
                                (Answer::Unreadable(error.to_string()), None)
                            }),
                        };
                        tests.push(test);
                        (flow.map(|bytes| Flow { bytes, file: None }), output)
                    }
                };
                let file = output
                    .filter(|name| name != "-")
                    .or_else(|| place.substitute(stage.output.as_ref()?).ok());
                piped = match (file, flow) {
                    (Some(file), Some(flow)) => written.insert(file, flow).and(None),
                    (Some(file), None) => written.remove(&file).and(None),
                    (None, flow) => flow,
                };
            }
        }
        Ok(())
    }

    fn classify(&self, stage: &Stage, place: &Place<'_>) -> Result<Role, Error> {
        let Some((program, words)) = stage.words.split_first() else { return Ok(Role::Other) };
        let is_opt = |word: &String| matches!(word.as_str(), "opt" | "%opt");
        Ok(match program.as_str() {
            _ if is_opt(program) => Role::Opt(place.command(words)?),
            "not" if words.iter().any(is_opt) => Role::Opt(Err(Skip::new("not opt", ""))),
            _ if (program == "env" || program.contains('=')) && words.iter().any(is_opt) => {
                Role::Opt(Err(Skip::new("it sets the environment", "")))
            }
            _ if words.iter().any(is_opt) => {
                Role::Opt(Err(Skip::new("another command runs it", program)))
            }
            "cat" | "llvm-as" | "llvm-dis" => place
                .command(words)?
                .ok()
                .filter(|command| command.flags.len() == 1)
                .map_or(Role::Other, Role::Copy),
            _ => Role::Other,
        })
    }

    /// The answer, and the command's output if it is known.
    fn check(
        &self,
        flags: &[String],
        input: &Flow<'_>,
        place: &Place<'_>,
        test: &mut Test,
    ) -> Result<(Answer, Option<Vec<u8>>), Error> {
        let mut external = self.opt.with_arguments(flags).in_folder(place.scratch);
        let passes = external.opt().map(|opt| opt.passes()).unwrap_or_default();
        // The vectorizer takes a width that is asked for as leave to reorder floating point.
        let mentions =
            |word: &str| input.bytes.windows(word.len()).any(|bytes| bytes == word.as_bytes());
        let may_reorder = (flags.iter().any(|flag| flag.contains("force-vector"))
            || mentions("llvm.loop.vectorize"))
            && ["fadd", "fmul", "fsub"].into_iter().any(mentions);
        let can_forbid = external.dialect().release() >= 13;
        if may_reorder
            && can_forbid
            && !flags.iter().any(|flag| flag.contains("hints-allow-reordering"))
        {
            external = external.with_arguments(&["-hints-allow-reordering=false".to_owned()]);
        }
        (test.command, test.passes) = (external.command().to_owned(), passes.join(","));
        let skip = |cause, detail: &str| Ok((Answer::Skipped(Skip::new(cause, detail)), None));
        let mut names = passes.iter().map(|leaf| leaf_name(leaf));
        if let Some(name) = names.clone().find(|name| {
            !names::preserves_behaviour(name)
                || name.starts_with("view-")
                || name.starts_with("dot-")
        }) {
            return skip(
                if names::is_analysis(name) {
                    "analysis only"
                } else {
                    "a pass is meant to change behaviour"
                },
                name,
            );
        }
        if let Some(flag) = flags.iter().find(|flag| {
            LICENCES.iter().any(|start| flag.trim_start_matches('-').starts_with(start))
        }) {
            return skip("a flag allows what the module does not", flag);
        }
        if may_reorder && !external.command().contains("hints-allow-reordering=false") {
            return skip("a flag allows what the module does not", "a forced vector width");
        }
        let loaded = match load(&self.opt, flags, &input.bytes)? {
            Ok(loaded) => loaded,
            Err(skip) => return Ok((Answer::Skipped(skip), None)),
        };
        // This release may not know a pass that is spelled as a flag.
        let refusal = || external.probe().err().map(|error| error.to_string());
        if names.all(names::is_analysis) {
            let unknown = if passes.is_empty() { refusal() } else { None };
            return unknown.map_or_else(
                || Ok((Answer::Skipped(Skip::new("analysis only", "")), Some(loaded))),
                |said| skip(UNKNOWN, &said),
            );
        }
        let (_, source) = text::parse_to_check("the input", loaded, external.dialect())
            .map_err(Error::Invalid)?;
        let optimizer = Optimizer::External(external.clone());
        let made = optimizer.optimize(&source, Some(&input.bytes))?;
        // A pass that crashes on any module has still been accepted.
        let has_given_up = made.as_ref().is_err_and(|breakage| {
            !breakage
                .site
                .as_ref()
                .is_some_and(|site| site.starts_with("signal") || site.starts_with("Assertion"))
        });
        if let Some(said) = has_given_up.then(refusal).flatten() {
            return skip(UNKNOWN, &said);
        }
        let mut trial = Request::new(&source, Target::Made(made), &self.settings).run()?;
        trial.find_blame(&optimizer, Some(&input.bytes), &self.settings)?;
        // With such flags, the file by itself is another module.
        let file = input
            .file
            .filter(|_| loading_flags(flags).iter().all(|flag| !flag.contains("data-layout")));
        let paths = [file.and_then(Path::to_str), None];
        let output = if let Outcome::Judged { target, .. } = &trial.outcome {
            target.text.clone()
        } else {
            None
        };
        Ok((Answer::Checked(trial.json(paths), trial.describe(paths)), output))
    }
}

const UNKNOWN: &str = "this opt does not accept the command";

/// The starts of flags that let a pass assume more than the IR says, or call other functions.
const LICENCES: [&str; 10] = [
    "enable-unsafe-fp-math",
    "enable-no-",
    "enable-double-float-shrink",
    "vector-library",
    "force-attribute",
    "force-remove-attribute",
    "internalize",
    "whole-program-visibility",
    "attributor-assume-closed-world",
    "std-link-opts",
];

enum Role {
    Opt(Result<Command, Skip>),
    /// It only passes a module on, so it need not run.
    Copy(Command),
    Other,
}

/// The module as `opt` holds it before its first pass, since flags can give it another target.
fn load(opt: &External, flags: &[String], input: &[u8]) -> Result<Result<Vec<u8>, Skip>, Error> {
    let flags: Vec<_> = loading_flags(flags).into_iter().chain(["-S"]).map(str::to_owned).collect();
    let finished = opt.with_arguments(&flags).run_raw(input)?;
    let said = String::from_utf8_lossy(&finished.stderr);
    Ok(match finished.ending {
        Ending::Interrupted => return Err(Error::Interrupted),
        _ if ["failed to create target machine", "unrecognized architecture"]
            .iter()
            .any(|words| said.contains(words)) =>
        {
            Err(Skip::new("this opt lacks the target", &said))
        }
        Ending::Exited(status) if status.success() => Ok(finished.stdout),
        _ => Err(Skip::new("this opt does not read the input", &said)),
    })
}

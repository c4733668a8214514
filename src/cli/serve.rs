//! `optwitness serve`

use std::io::{self, BufRead, Read};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use harness::Optimizer;
use ir::Module;
use optimizer::{Fault, Pass, Pipeline};
use oracle::{Options, Rendering};
use serde::Deserialize;
use serde_json::{Value, json};

use super::check::{pair_target, parse_target, require_entries};
use super::{Error, output};

/// Answer check, opt and run requests, as JSON lines on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = r#"Requests, one on each line:
  {"id": 1, "command": "check", "source": "...", "target": "..."}
  {"id": 2, "command": "opt", "module": "...", "passes": "ipsccp"}
  {"id": 3, "command": "run", "module": "...", "entry": "f", "args": ["7"]}

Each gets one line back, with its "id" and either "result" or "error".

Example:
  optwitness serve < requests.jsonl"#)]
pub struct Args {}

const LONGEST_REQUEST: u64 = 256 << 20;

/// No request names a file or a program: a client can make the server compute, and nothing else.
#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
enum Request {
    Check(Box<Check>),
    Opt(Opt),
    Run(Run),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Check {
    source: String,
    target: Option<String>,
    passes: Option<String>,
    #[serde(default)]
    flags: Vec<String>,
    inject: Option<String>,
    #[serde(default)]
    entries: Vec<String>,
    #[serde(default)]
    profile: bool,
    seed: Option<u64>,
    inputs: Option<u32>,
    fuel: Option<u64>,
    replay: Option<oracle::Input>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Opt {
    module: String,
    passes: String,
    #[serde(default)]
    flags: Vec<String>,
    inject: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    module: String,
    entry: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    fuel: Option<u64>,
}

pub fn run(_: Args) -> Result<ExitCode, Error> {
    let mut stdin = io::stdin().lock();
    let unreadable = |cause: io::Error| Error::new(format!("cannot read stdin: {cause}"));
    loop {
        let mut line = Vec::new();
        let length =
            (&mut stdin).take(LONGEST_REQUEST).read_until(b'\n', &mut line).map_err(unreadable)?;
        let (id, answer) = match length as u64 {
            0 => return Ok(ExitCode::SUCCESS),
            LONGEST_REQUEST if !line.ends_with(b"\n") => {
                stdin.skip_until(b'\n').map_err(unreadable)?;
                (Value::Null, Err(format!("the request is longer than {LONGEST_REQUEST} bytes")))
            }
            _ if line.trim_ascii().is_empty() => continue,
            _ => answer(&line),
        };
        let reply = match answer {
            Ok(result) => json!({ "version": 1, "id": id, "result": result }),
            Err(message) => json!({ "version": 1, "id": id, "error": message }),
        };
        output::print(format!("{reply}\n"))?;
    }
}

/// The request's id, and its result or what was wrong with it.
fn answer(line: &[u8]) -> (Value, Result<Value, String>) {
    let mut fields: serde_json::Map<_, _> = match serde_json::from_slice(line) {
        Ok(fields) => fields,
        Err(cause) => return (Value::Null, Err(format!("not a JSON object: {cause}"))),
    };
    let id = fields.remove("id").unwrap_or_default();
    let handle = || match serde_json::from_value(fields.into())
        .map_err(|cause| format!("bad request: {cause}"))?
    {
        Request::Check(request) => check(*request),
        Request::Opt(request) => opt(&request),
        Request::Run(Run { module, entry, args, fuel }) => {
            super::run::evaluate(&parse("module", &module)?, entry.as_deref(), &args, fuel)
        }
    };
    let result = panic::catch_unwind(AssertUnwindSafe(handle));
    (
        id,
        result
            .unwrap_or_else(|_| Err("internal error; the server's stderr has the details".into())),
    )
}

fn parse(field: &str, text: &str) -> Result<Module, String> {
    let render = |error: &ir::Diagnostic| error.render(field, text.as_bytes(), false);
    let module = ir::read(text.as_bytes()).map_err(|error| render(&error))?;
    ir::verify(&module).map_err(|errors| render(&errors[0]))?;
    Ok(module)
}

fn reference(passes: &str, flags: &[String], inject: Option<&str>) -> Result<Optimizer, String> {
    let mut options = optimizer::Options::default();
    flags
        .iter()
        .try_for_each(|flag| options.set(flag.trim_start_matches('-')))
        .map_err(|cause| cause.to_string())?;
    let passes = Pass::parse_list(passes).map_err(|cause| cause.to_string())?;
    let fault = inject.map(Fault::named).transpose().map_err(|cause| cause.to_string())?;
    Ok(Optimizer::Reference(Pipeline { passes, options, fault }))
}

fn opt(request: &Opt) -> Result<Value, String> {
    let optimizer = reference(&request.passes, &request.flags, request.inject.as_deref())?;
    let optimized = optimizer
        .optimize(&parse("module", &request.module)?, None)
        .map_err(|cause| cause.to_string())?;
    Ok(json!({ "module": ir::print(&optimized.map_err(|breakage| breakage.to_string())?.module) }))
}

fn check(request: Check) -> Result<Value, String> {
    let mut source = parse("source", &request.source)?;
    require_entries(&source, &request.entries)?;
    let mut options = Options::default();
    options.seed = request.seed.unwrap_or(options.seed);
    options.inputs = request.inputs.unwrap_or(options.inputs);
    options.fuel = request.fuel.unwrap_or(options.fuel);
    (options.entries, options.profile) = (request.entries, request.profile);

    let optimized = match (&request.target, &request.passes) {
        (Some(_), Some(_)) => return Err("give either `target` or `passes`, not both".into()),
        (_, None) if !request.flags.is_empty() || request.inject.is_some() => {
            return Err("`flags` and `inject` need `passes`".into());
        }
        (Some(target), None) => parse_target(target.as_bytes(), None),
        (None, Some(passes)) => {
            let optimizer = reference(passes, &request.flags, request.inject.as_deref())?;
            if options.profile {
                oracle::measure_profile(&mut source, &options);
            }
            optimizer
                .optimize(&source, None)
                .map_err(|cause| cause.to_string())?
                .map(|optimized| optimized.module)
        }
        (None, None) => {
            let target = pair_target(&source, &mut options);
            Ok(target.ok_or("`source` does not define @src and @tgt; give `target` or `passes`")?)
        }
    };
    let target = match optimized {
        Ok(target) => target,
        Err(breakage) => return Ok(breakage.json()),
    };
    let report = match &request.replay {
        Some(input) => oracle::replay(&source, &target, input, &options),
        None => oracle::check(&source, &target, &options),
    };
    Ok(Rendering { source: &source, target: &target, source_path: None, target_path: None }
        .json(&report))
}

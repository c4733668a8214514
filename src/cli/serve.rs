//! `optwitness serve`

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use harness::{Optimizer, Settings, Target};
use ir::{Dialect, Module};
use optimizer::Pipeline;
use oracle::{Bytes, Invocation};
use serde::Deserialize;
use serde_json::{Value, json};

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

/// A request's result, or what was wrong with it.
type Answer = Result<Value, Box<dyn std::error::Error>>;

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
    replay: Option<oracle::Input>,
    #[serde(flatten)]
    settings: Settings,
    #[serde(flatten)]
    limits: harness::InputLimits,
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
    #[serde(default)]
    stdin: Bytes,
    /// The contents, by the path that the program opens.
    #[serde(default)]
    files: BTreeMap<String, Bytes>,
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
                (
                    Value::Null,
                    Err(format!("the request is longer than {LONGEST_REQUEST} bytes").into()),
                )
            }
            _ if line.trim_ascii().is_empty() => continue,
            _ => answer(&line),
        };
        let reply = match answer {
            Ok(result) => json!({ "version": 1, "id": id, "result": result }),
            Err(error) => json!({ "version": 1, "id": id, "error": error.to_string() }),
        };
        output::print(format!("{reply}\n"))?;
    }
}

/// The request's id, and the answer to it.
fn answer(line: &[u8]) -> (Value, Answer) {
    let mut fields: serde_json::Map<_, _> = match serde_json::from_slice(line) {
        Ok(fields) => fields,
        Err(cause) => {
            return match id_alone(line) {
                Some(id) => (id, Err(format!("bad request: {cause}").into())),
                None => (Value::Null, Err(format!("not a JSON object: {cause}").into())),
            };
        }
    };
    let id = fields.remove("id").unwrap_or_default();
    // Clients write null for an option that they leave alone.
    fields.retain(|_, value| !value.is_null());
    let handle = || match serde_json::from_value(fields.into())
        .map_err(|cause| format!("bad request: {cause}"))?
    {
        Request::Check(request) => check(*request),
        Request::Opt(request) => opt(request),
        Request::Run(Run { module, entry, args, stdin, files, fuel }) => {
            let invocation = Invocation { args, stdin, files, stdin_path: None };
            let module = parse("module", module)?;
            Ok(super::run::evaluate(&module, entry.as_deref(), &invocation, fuel)?)
        }
    };
    let result = panic::catch_unwind(AssertUnwindSafe(handle));
    (
        id,
        result
            .unwrap_or_else(|_| Err("internal error; the server's stderr has the details".into())),
    )
}

/// The id of a request with a field that is JSON and still cannot be read: a number beyond any
/// float, half a surrogate pair, or very deep nesting. Skipping a field has none of these limits.
fn id_alone(line: &[u8]) -> Option<Value> {
    #[derive(Deserialize)]
    struct Envelope {
        id: Value,
    }
    // A struct would also be read from an array.
    let is_object = line.trim_ascii_start().starts_with(b"{");
    serde_json::from_slice::<Envelope>(line).ok().filter(|_| is_object).map(|envelope| envelope.id)
}

fn parse(field: &str, text: String) -> Result<Module, String> {
    let parsed = harness::text::parse(field, text.into(), Dialect::LATEST);
    parsed.map(|(_, module)| module).map_err(|invalid| invalid.render(false))
}

fn opt(request: Opt) -> Answer {
    let pipeline = Pipeline::parse(&request.passes, &request.flags, request.inject.as_deref())?;
    let made = Optimizer::Reference(pipeline).optimize(&parse("module", request.module)?, None)?;
    Ok(json!({ "module": ir::print(&made.map_err(|breakage| breakage.to_string())?.module) }))
}

fn check(
    Check { source, target, passes, flags, inject, replay, settings, limits }: Check,
) -> Answer {
    let settings = Settings { limits, ..settings };
    let parsed = harness::text::parse_to_check("source", source.into(), Dialect::LATEST);
    let (_, source) = parsed.map_err(|invalid| invalid.render(false))?;
    let optimizer;
    let target = match (target, passes) {
        (Some(_), Some(_)) => return Err("give either `target` or `passes`, not both".into()),
        (_, None) if !flags.is_empty() || inject.is_some() => {
            return Err("`flags` and `inject` need `passes`".into());
        }
        (Some(target), None) => Target::Text(target.into(), None),
        (None, Some(passes)) => {
            optimizer = Optimizer::Reference(Pipeline::parse(&passes, &flags, inject.as_deref())?);
            Target::Optimize(&optimizer, None)
        }
        (None, None) => Target::Pair,
    };
    match harness::Request::new(&source, target, &settings).replaying(replay.as_ref()).run() {
        Err(harness::Error::NoPair) => {
            Err("`source` does not define @src and @tgt; give `target` or `passes`".into())
        }
        trial => Ok(trial?.json([None; 2])),
    }
}

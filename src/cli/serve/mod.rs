//! `optwitness serve`
//!
//! `request` and `reply` hold the messages, from which `optwitness schema` is derived. `commands`
//! computes the results, and `client` moves the lines.

mod client;
mod commands;
pub mod reply;
pub mod request;

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use serde::Deserialize;
use serde_json::Value;

use self::client::Client;
use self::reply::{Body, Problem, Success};
use super::Error;

/// Answer requests to check, reduce, gen, opt, run and verify, as JSON lines on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = r#"Requests, one on each line:
  {"id": 1, "command": "check", "source": "...", "target": "..."}
  {"id": 2, "command": "opt", "module": "...", "passes": "ipsccp"}
  {"id": 3, "command": "run", "module": "...", "entry": "f", "args": ["7"]}
  {"id": 4, "command": "gen", "seed": 7, "aim": "loops"}
  {"id": 5, "command": "verify", "module": "..."}
  {"id": 6, "command": "version"}
  {"id": 7, "command": "reduce", "source": "..."}

Each gets one line back, with its "id" and either "result" or "error". Before that, reduce
sends {"optimize": "..."} for each candidate; answer {"module": "..."} or {"failure": "..."}.
`optwitness schema request` has all the fields.

Example:
  optwitness serve < requests.jsonl"#)]
pub struct Args {}

pub fn run(_: Args) -> Result<ExitCode, Error> {
    let mut client = Client::default();
    while let Some(line) = client.read()? {
        let result = line.map_err(Problem::from).and_then(|line| answer(&line, &mut client));
        client.send(result.map_or_else(Body::Error, |result| Body::Result { result }))?;
        client.id = Value::Null;
    }
    Ok(ExitCode::SUCCESS)
}

fn answer(line: &[u8], client: &mut Client) -> Result<Success, Problem> {
    let mut fields: serde_json::Map<_, _> = serde_json::from_slice(line).map_err(|cause| {
        let Some(id) = id_alone(line) else { return format!("not a JSON object: {cause}") };
        client.id = id;
        format!("bad request: {cause}")
    })?;
    client.id = fields.remove("id").unwrap_or_default();
    // Clients write null for an option that they leave alone.
    fields.retain(|_, value| !value.is_null());
    let request =
        serde_json::from_value(fields.into()).map_err(|cause| format!("bad request: {cause}"))?;
    panic::catch_unwind(AssertUnwindSafe(|| commands::execute(request, client)))
        .unwrap_or_else(|_| Err("internal error; the server's stderr has the details".into()))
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

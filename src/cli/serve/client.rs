//! The other end of stdin and stdout.

use std::io::{self, BufRead, Read};

use harness::Response;
use serde_json::{Map, Value};

use super::reply::{Body, PROTOCOL, Reply};
use super::request::Answer;
use crate::cli::{Error, output};

const LONGEST_LINE: u64 = 256 << 20;

#[derive(Default)]
pub struct Client {
    /// Of the request that is being answered.
    pub id: Value,
    /// A request that came in place of an answer.
    early: Option<Vec<u8>>,
}

impl Client {
    /// The next line that is not blank, or why it was skipped. `None` at the end.
    pub fn read(&mut self) -> Result<Option<Result<Vec<u8>, String>>, Error> {
        if let Some(line) = self.early.take() {
            return Ok(Some(Ok(line)));
        }
        let mut stdin = io::stdin().lock();
        let unreadable = |cause: io::Error| Error::new(format!("cannot read stdin: {cause}"));
        loop {
            let mut line = Vec::new();
            let length =
                (&mut stdin).take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(unreadable)?;
            match length as u64 {
                0 => return Ok(None),
                LONGEST_LINE if !line.ends_with(b"\n") => {
                    stdin.skip_until(b'\n').map_err(unreadable)?;
                    return Ok(Some(Err(format!(
                        "the request is longer than {LONGEST_LINE} bytes"
                    ))));
                }
                _ if line.trim_ascii().is_empty() => {}
                _ => return Ok(Some(Ok(line))),
            }
        }
    }

    pub fn send(&self, body: Body) -> Result<(), Error> {
        let reply = serde_json::json!(Reply { version: PROTOCOL, id: &self.id, body });
        output::print(format!("{reply}\n"))
    }

    /// Asks the client to optimize a module.
    pub fn optimize(&mut self, module: &str) -> Response {
        match self.ask(module) {
            Ok(Answer::Module(text)) => Response::Module(text),
            Ok(Answer::Failure(message)) => Response::Failure(message),
            Ok(Answer::Declined(_)) => Response::Declined,
            Ok(Answer::Cancel(why)) => Response::Gone(format!("was cancelled: {why}")),
            Err(problem) => Response::Gone(format!("gave no answer: {problem}")),
        }
    }

    fn ask(&mut self, module: &str) -> Result<Answer, String> {
        let line =
            self.send(Body::Question { optimize: module.to_owned() }).and_then(|()| self.read());
        let line = line.ok().flatten().ok_or("stdin or stdout is closed")??;
        let mut fields: Map<_, _> =
            serde_json::from_slice(&line).map_err(|cause| cause.to_string())?;
        if fields.contains_key("command") {
            self.early = Some(line);
            return Err("the next request came first".into());
        }
        fields.retain(|name, value| name != "id" && !value.is_null());
        serde_json::from_value(fields.into()).map_err(|cause| cause.to_string())
    }
}

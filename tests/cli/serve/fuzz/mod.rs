//! Feeds one server mutated requests. Each must get one line back, under its id, and none may
//! make the server panic, hang or run out of memory.
//!
//! `OPTWITNESS_SERVE_SEED` chooses other requests, and `OPTWITNESS_SERVE_REQUESTS` their number:
//!
//! ```text
//! OPTWITNESS_SERVE_SEED=7 OPTWITNESS_SERVE_REQUESTS=100000 cargo test --test cli mutated_requests -- --nocapture
//! ```

mod mutate;
mod requests;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

use self::requests::{Request, Requests};
use crate::support::Sandbox;

/// Requests have budgets of milliseconds. This only gives a name to a test that would never end.
const HUNG: Duration = Duration::from_secs(120);
/// Several times what the two runs of a check may use, in KiB.
const MEMORY_LIMIT: &str = "-v 4000000";

struct Server {
    child: Child,
    replies: Receiver<String>,
    sandbox: Sandbox,
}

impl Server {
    fn start() -> Self {
        let sandbox = Sandbox::new();
        let stderr = File::create(sandbox.path("stderr")).unwrap();
        let mut command = sandbox.limited(MEMORY_LIMIT, &["serve"]);
        let mut child = command.env("RUST_BACKTRACE", "0").stderr(stderr).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, replies, sandbox }
    }

    /// A second line in answer to one request shows as a wrong id at the next.
    fn ask(&mut self, request: &Request) -> Result<Value, String> {
        let stdin = self.child.stdin.as_mut().unwrap();
        stdin
            .write_all(&[&request.line, &b"\n"[..]].concat())
            .map_err(|error| error.to_string())?;
        let line = self.replies.recv_timeout(HUNG).map_err(|error| format!("no reply: {error}"))?;
        let reply: Value =
            serde_json::from_str(&line).map_err(|error| format!("{error}: {line}"))?;
        match request.fault_in(&reply) {
            Some(fault) => Err(format!("{fault}: {line:.400}")),
            None if !self.stderr().is_empty() => Err("it wrote to stderr".into()),
            None => Ok(reply),
        }
    }

    fn stderr(&self) -> String {
        self.sandbox.read("stderr")
    }

    fn finish(mut self) {
        drop(self.child.stdin.take());
        assert_eq!(self.replies.iter().collect::<Vec<_>>(), [""; 0]);
        assert!(self.child.wait().unwrap().success(), "{}", self.stderr());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

#[test]
fn mutated_requests_each_get_their_reply() {
    let seed = setting("OPTWITNESS_SERVE_SEED", 0);
    let mut requests = Requests::new(seed);
    let mut server = Server::start();
    let (mut outcomes, mut failures) = (BTreeMap::<String, u32>::new(), 0);
    for number in 0..setting("OPTWITNESS_SERVE_REQUESTS", 600) {
        let request = requests.make(number);
        match server.ask(&request) {
            Ok(reply) => {
                *outcomes.entry(request.outcome(&reply)).or_default() += 1;
                requests.learn(request, &reply);
            }
            Err(fault) => {
                let name = format!("serve-{seed}-{number}.jsonl");
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
                fs::write(&path, &request.line).unwrap();
                println!("{}: {fault}\n{:.600}", path.display(), server.stderr());
                failures += 1;
                server = Server::start();
            }
        }
    }
    server.finish();
    println!("{outcomes:#?}");
    assert_eq!(failures, 0, "the requests are saved in the files named above");
    // Requests that were all turned down would test little.
    for outcome in ["check agree", "replay counterexample", "opt module", "run returned", "error"] {
        assert!(outcomes.contains_key(outcome), "no request came to `{outcome}`");
    }
}

//! Requests about the project's own modules, which follow from a seed and the replies so far.

use std::fs;
use std::path::Path;

use optimizer::{Fault, Flag, Pass};
use serde_json::{Value, json};

use super::mutate::{NUMBERS, Rng};
use crate::serve::MODULE;
use crate::support::project;

/// A request may ask for hours of work, so only those that end at once keep larger budgets.
const BUDGETS: [(&str, u64); 2] = [("fuel", 20_000), ("inputs", 12)];
const MOST_WITNESSES: usize = 200;

const ARGUMENTS: &[&str] = &[
    "",
    "-",
    "true",
    "null",
    "undef",
    "poison",
    "zeroinitializer",
    "@",
    "@g",
    "@main",
    "nan",
    "-inf",
    "1.5",
    "1e999",
    "0x",
    "0xé",
    "0xH7C01",
    "0xK7FFF8000000000000001",
    "0xL1",
    "0x7FF0000000000001",
    "<1, 2>",
    "{ 1, undef }",
    "[]",
    "\0",
];

pub struct Request {
    pub line: Vec<u8>,
    /// What the line was made from, before any damage to its bytes.
    fields: Value,
    /// Whether the line may have stopped being JSON, and so have no id.
    is_damaged: bool,
}

impl Request {
    /// What is wrong with a reply, if anything.
    pub fn fault_in(&self, reply: &Value) -> Option<&'static str> {
        let (error, kind) = (reply["error"].as_str(), &reply["result"]["witness"]["kind"]);
        let broke = error.is_some_and(|error| error.starts_with("the optimizer "))
            || self.fields["passes"].is_string() && (kind == "crash" || kind == "invalid-ir");
        let sent = serde_json::from_slice::<Value>(&self.line).ok();
        let id = sent.as_ref().map_or(&self.fields["id"], |sent| &sent["id"]);
        if reply["id"] != *id && !(self.is_damaged && sent.is_none()) {
            Some("the id is wrong")
        } else if reply["version"] != 1 || error.is_some() == reply["result"].is_object() {
            Some("it is neither a result nor an error")
        } else if error.is_some_and(|error| error.starts_with("internal error")) {
            Some("the server panicked")
        } else if broke && self.fields["inject"].is_null() {
            Some("a pass broke without a planted fault")
        } else {
            None
        }
    }

    /// Such as `check agree`.
    pub fn outcome(&self, reply: &Value) -> String {
        let Some(result) = reply.get("result") else { return "error".into() };
        let command = self.fields["command"].as_str().unwrap_or("");
        let command = if self.fields["replay"].is_null() { command } else { "replay" };
        let ending = result["verdict"].as_str().or(result["outcome"].as_str());
        format!("{command} {}", ending.unwrap_or("module"))
    }
}

struct Sample {
    source: String,
    /// What an optimizer made of it, where the corpus has that.
    target: Option<String>,
}

pub struct Requests {
    seed: u32,
    samples: Vec<Sample>,
    /// Checks that gave a counterexample, each with its witness as `replay`.
    witnesses: Vec<Value>,
}

impl Requests {
    pub fn new(seed: u32) -> Self {
        let is_source = |path: &Path| {
            let name = path.to_str().unwrap();
            name.ends_with(".ll") && !name.ends_with("after.ll")
        };
        let files = ["corpus", "tests/passes"]
            .map(|folder| harness::files::find(Path::new(&project(folder)), is_source).unwrap());
        let sample = |path: &Path| {
            let text = fs::read_to_string(path).unwrap();
            let lines = text.split_inclusive('\n').filter(|line| !line.starts_with(';'));
            let targets = [path.with_file_name("after.ll"), path.with_extension("after.ll")];
            let target = targets.iter().find_map(|path| fs::read_to_string(path).ok());
            Sample { source: lines.collect(), target }
        };
        let samples = files.iter().flatten().map(|path| sample(path)).collect();
        Self { seed, samples, witnesses: Vec::new() }
    }

    pub fn make(&self, number: u32) -> Request {
        let bytes = generator::bytes_from_seed(
            u64::from(self.seed) << 32 | u64::from(number),
            generator::Edition::Presets,
        );
        let rng = &mut Rng::new(&bytes);
        let mut fields = if rng.one_in(50) {
            unbounded(rng)
        } else {
            let mut fields = match rng.below(10) {
                0..=2 if !self.witnesses.is_empty() => self.replay(rng),
                0..=5 => self.check(rng),
                6..=7 => self.opt(rng),
                _ => self.run(rng),
            };
            if rng.one_in(6) {
                rng.mutate_json(&mut fields);
            }
            limit(&mut fields);
            fields
        };
        fields["id"] = if rng.one_in(8) { rng.odd_json() } else { number.into() };
        let mut line = fields.to_string().into_bytes();
        let is_damaged = rng.one_in(40);
        if is_damaged {
            rng.damage(&mut line);
        } else if rng.one_in(100) {
            // JSON allows these, and no number, string or stack of the server's holds them.
            let deep = "[".repeat(5000) + &"]".repeat(5000);
            let value = rng.pick(&["1e999", r#""\ud800""#, &deep]).to_string();
            line.splice(1..1, format!(r#""entry":{value},"#).into_bytes());
        }
        Request { line, fields, is_damaged }
    }

    pub fn learn(&mut self, request: Request, reply: &Value) {
        let (Some(input), false) = (reply.pointer("/result/witness/input"), request.is_damaged)
        else {
            return;
        };
        let mut fields = request.fields;
        // Replays would crowd out the other modules.
        if fields["replay"].is_null() {
            fields["replay"] = input.clone();
            if self.witnesses.len() == MOST_WITNESSES {
                self.witnesses.remove(0);
            }
            self.witnesses.push(fields);
        }
    }

    fn replay(&self, rng: &mut Rng) -> Value {
        let mut fields = rng.pick(&self.witnesses).clone();
        if rng.one_in(6) {
            // Each part of an input that no witness of this module has, it gets from another.
            let parts = rng.pick(&self.witnesses)["replay"].as_object().unwrap();
            for (name, part) in parts {
                fields["replay"].as_object_mut().unwrap().entry(name).or_insert(part.clone());
            }
        }
        if rng.one_in(4) {
            fields["replay"]["world"] = json!({
                "seed": rng.below(1000),
                "touches_memory": rng.one_in(2),
                "calls_back": rng.one_in(2),
                "unwinds": rng.one_in(4),
                "interposes": rng.one_in(4),
                "halts_after": rng.one_in(4).then(|| rng.below(3)),
                "answers": [rng.scalar(), rng.scalar()],
            });
        }
        if rng.one_in(8) {
            fields["replay"]["relinked"] = rng.one_in(2).into();
            fields["replay"]["target_choices"] = json!([rng.number(), rng.number()]);
        }
        (0..rng.below(4)).for_each(|_| rng.mutate_json(&mut fields["replay"]));
        fields
    }

    fn check(&self, rng: &mut Rng) -> Value {
        let sample = rng.pick(&self.samples);
        let source = rng.mutant(&sample.source);
        let mut fields = json!({ "command": "check", "source": source, "profile": rng.one_in(5) });
        match rng.below(12) {
            0..=4 => add_passes(&mut fields, rng),
            5..=9 => {
                fields["target"] = rng.mutant(sample.target.as_ref().unwrap_or(&source)).into()
            }
            10 => fields["target"] = rng.pick(&self.samples).source.as_str().into(),
            _ => {
                let mut pair = source.clone();
                for side in ["@src(", "@tgt("] {
                    pair = pair.replace(&format!("@{}(", function(&pair, rng).0), side);
                }
                fields["source"] = pair.into();
            }
        }
        if rng.one_in(6) {
            fields["entries"] = (0..rng.below(3)).map(|_| function(&source, rng).0).collect();
        }
        fields["seed"] = if rng.one_in(8) { rng.number() } else { rng.below(1000).into() };
        fields["inputs"] = rng.below(13).into();
        if rng.one_in(8) {
            fields["fuel"] = rng.number();
        }
        fields
    }

    fn opt(&self, rng: &mut Rng) -> Value {
        let sample = rng.pick(&self.samples);
        let mut fields = json!({ "command": "opt", "module": rng.mutant(&sample.source) });
        add_passes(&mut fields, rng);
        fields
    }

    fn run(&self, rng: &mut Rng) -> Value {
        let sample = rng.pick(&self.samples);
        let module = rng.mutant(&sample.source);
        let (entry, params) = function(&module, rng);
        let count = if rng.one_in(10) { rng.below(5) } else { params };
        let args = (0..count).map(|_| match rng.below(4) {
            0 => *rng.pick(ARGUMENTS),
            1 => *rng.pick(NUMBERS),
            _ => *rng.pick(&["0", "1", "zeroinitializer"]),
        });
        let mut fields = json!({ "command": "run", "args": args.collect::<Vec<_>>() });
        if !rng.one_in(10) {
            fields["entry"] = entry.into();
        }
        if rng.one_in(8) {
            fields["fuel"] = rng.number();
        }
        fields["module"] = module.into();
        fields
    }
}

/// Any budget, for a module without loops and a target that is wrong on nearly every input.
fn unbounded(rng: &mut Rng) -> Value {
    let fuel = *rng.pick(&[1 << 32, 1 << 62, 1 << 63, u64::MAX]);
    if rng.one_in(3) {
        return json!({ "command": "run", "module": MODULE, "entry": "f", "args": ["1"], "fuel": fuel });
    }
    let (target, inputs) = match rng.one_in(2) {
        true => (MODULE.replace("2, 3", "2, 4"), u32::MAX),
        false => (MODULE.replace("2, 3", "3, 2"), 3),
    };
    let profile = rng.one_in(2);
    json!({ "command": "check", "source": MODULE, "target": target, "fuel": fuel, "inputs": inputs, "profile": profile })
}

/// Lowers each budget that is valid or left to its default.
fn limit(fields: &mut Value) {
    if !fields.is_object() {
        *fields = json!({ "command": fields.take() });
    }
    let count = match fields["command"].as_str() {
        Some("check") => 2,
        Some("run") => 1,
        _ => 0,
    };
    for (name, most) in BUDGETS.into_iter().take(count) {
        if fields[name].is_null() || fields[name].as_u64().is_some_and(|budget| budget > most) {
            fields[name] = most.into();
        }
    }
}

fn add_passes(fields: &mut Value, rng: &mut Rng) {
    let passes: Vec<_> = (0..=rng.below(4)).map(|_| rng.pick(&Pass::ALL).spelling()).collect();
    let passes = passes.join(",");
    fields["passes"] = if rng.one_in(20) { rng.mutate_text(&passes) } else { passes }.into();
    let flags: Vec<_> = Flag::all().collect();
    let words = (0..rng.below(5)).map(|_| {
        let flag = rng.pick(&flags);
        let value = match flag.is_switch != rng.one_in(30) {
            true => rng.pick(&["true", "false"]).to_string(),
            false => rng.pick(&["0", "1", "100", "65536", "2147483648", "4294967295"]).to_string(),
        };
        let value = if rng.one_in(10) { rng.pick(NUMBERS).to_string() } else { value };
        format!("-{}={value}", rng.pick(flag.names))
    });
    fields["flags"] = words.chain(["-force-specialization".into()]).collect();
    if rng.one_in(2) {
        fields["flags"].as_array_mut().unwrap().pop();
    }
    if rng.one_in(4) {
        fields["inject"] = rng.pick(&Fault::all().collect::<Vec<_>>()).name.into();
    }
}

/// The name of some definition in the text, and about how many parameters it has.
fn function(text: &str, rng: &mut Rng) -> (String, usize) {
    let heads = text.lines().filter(|line| line.starts_with("define"));
    let heads: Vec<_> = heads.filter_map(|line| line.split_once('@')?.1.split_once('(')).collect();
    let (name, params) = if heads.is_empty() { ("main", "") } else { *rng.pick(&heads) };
    (name.to_owned(), params.matches('%').count())
}

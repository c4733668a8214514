//! What users have stored keeps its meaning: seeds, fuzzers' inputs, findings and known findings.
//!
//! The files under `tests/stored/v1` were made by release 0.1.0, and must never be rewritten.

use std::fs;

use harness::finding::Stored;
use serde_json::Value;

use crate::support::{Sandbox, project};

/// FNV-1a.
fn digest(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// Checks each line `DIGEST WAY WORDS...` of `generated.txt` with this way of making a case.
fn pinned(way: &str, count: usize, make: impl Fn(&[&str]) -> String) {
    let pins = fs::read_to_string(project("tests/stored/v1/generated.txt")).unwrap();
    let pins = pins.lines().map(|line| line.split(' ').collect::<Vec<_>>());
    let pins: Vec<_> = pins.filter(|words| words[1] == way).collect();
    assert_eq!(pins.len(), count);
    let changed = pins.iter().filter(|pin| format!("{:016x}", digest(&make(&pin[2..]))) != pin[0]);
    let changed: Vec<_> = changed.map(|pin| pin[1..].join(" ")).collect();
    let first = changed[..changed.len().min(20)].join("\n");
    assert!(changed.is_empty(), "{} inputs give another case, such as:\n{first}", changed.len());
}

/// The words are the arguments of `gen`, whose output starts with the passes and flags.
#[test]
fn seeds_give_the_cases_that_they_gave() {
    let sandbox = Sandbox::new();
    pinned("gen", 600, |args| sandbox.run(&[&["gen"], args].concat()).exits(0).stdout.clone());
}

/// The words are a seed, an aim or `any`, and a release.
#[test]
fn the_library_gives_the_modules_that_it_gave() {
    pinned("library", 300, |words| {
        let mut generator = optwitness::Generator::default().llvm(words[2].parse().unwrap());
        if words[1] != "any" {
            generator = generator.unwrap().aim(words[1]);
        }
        generator.unwrap().case_from_seed(words[0].parse().unwrap()).text().to_owned()
    });
}

/// The words are a seed for the bytes, their number, how many of 256 are zero, `preset` or `plain`,
/// and `measured` if the features of a measured profile are switched on.
#[test]
fn fuzzers_inputs_give_the_cases_that_they_gave() {
    let measured = std::cell::Cell::new(0);
    pinned("bytes", 1100, |words| {
        let [mut state, length, zeros] = [0, 1, 2].map(|at| words[at].parse::<u64>().unwrap());
        let next = |_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            if (state >> 48 & 255) < zeros { 0 } else { (state >> 56) as u8 }
        };
        let mut bytes: Vec<u8> = (0..length).map(next).collect();
        if words[3] == "preset" {
            bytes[61..65].copy_from_slice(b"Them");
        }
        if words.contains(&"measured") {
            bytes[51..53].fill(255);
        }
        let case = harness::Case::from_bytes(&bytes);
        measured.set(measured.get() + u32::from(case.measured));
        format!("{case:?}")
    });
    assert!(measured.get() >= 250, "only {} profiles were measured", measured.get());
}

/// The inputs that seed a fuzzer today carry the mark of the families, and users will store them too.
#[test]
fn inputs_of_the_latest_edition_keep_their_cases() {
    let case = |seed| {
        format!("{:?}", harness::Case::from_bytes(&harness::Case::bytes_from_seed(seed, None)))
    };
    assert_eq!(digest(&(0..400).map(case).collect::<String>()), 9_407_247_665_264_252_089);
}

/// Each finding's folder, and its record.
fn findings() -> Vec<(String, Value)> {
    let findings = Stored::find(project("tests/stored/v1/findings").as_ref()).unwrap();
    let read = |finding: &Stored| {
        let record = fs::read(finding.path.join("finding.json")).unwrap();
        (finding.path.display().to_string(), serde_json::from_slice(&record).unwrap())
    };
    findings.iter().map(read).collect()
}

#[test]
fn a_finding_of_each_kind_fails_as_it_did() {
    let report = Sandbox::new().run(&["replay", &project("tests/stored/v1/findings"), "--json"]);
    let report = report.exits(1).json();
    let mut kinds = std::collections::BTreeSet::new();
    for finding in report["findings"].as_array().unwrap() {
        let [kind, cause] = ["kind", "cause"].map(|key| finding[key].as_str().unwrap());
        let symptom = harness::Symptom { kind: kind.into(), cause: cause.into() };
        assert_eq!(finding["status"], "fails", "{finding}");
        assert_eq!(finding["detail"], symptom.to_string(), "{finding}");
        kinds.insert(kind);
    }
    assert_eq!(
        Vec::from_iter(kinds).join(" "),
        "crash errno events hang invalid-ir memory new-ub profile value"
    );
}

/// `replay` would search on if the stored input showed nothing. Here that input is all there is.
#[test]
fn a_stored_witness_shows_what_it_showed() {
    let witnessed = findings().into_iter().filter(|(_, record)| !record["input"].is_null());
    let mut count = 0;
    for (folder, record) in witnessed {
        let [before, after, input] =
            ["before.ll", "after.ll", "finding.json"].map(|file| format!("{folder}/{file}"));
        let mut args = vec!["check", &before, &after, "--replay", &input, "--json"];
        args.extend((record["kind"] == "profile").then_some("--profile"));
        let witness = &Sandbox::new().run(&args).exits(1).json()["witness"];
        assert_eq!(witness["signature"], record["cause"], "{folder}");
        // These are values that the outside world chose. The other kinds have sentences here.
        for side in ["source", "target"].into_iter().filter(|_| record["kind"] == "value") {
            let stored = &record["report"]["witness"][side]["observed"];
            assert_eq!(witness[side]["observed"], *stored, "{folder}");
        }
        count += 1;
    }
    assert_eq!(count, 17);
}

#[test]
fn a_stored_list_still_covers_its_findings() {
    let sandbox = Sandbox::new();
    let stored = project("tests/stored/v1/findings");
    sandbox.write("known.json", fs::read(format!("{stored}/known.json")).unwrap());
    sandbox.run(&["accept", &stored, "--known=known.json"]).exits(0).prints("added 0 findings");
    // A campaign asks about profiles only in the modules that it generates.
    for (folder, record) in findings().iter().filter(|(_, record)| record["kind"] != "profile") {
        let against = record["optimizer"]["command"].as_str().unwrap();
        let is_reduced = record["reduced"] == true;
        let from = format!("{folder}/{}.ll", if is_reduced { "original" } else { "before" });
        let mut args = vec!["fuzz", "--against", against, "--from", &from, "--cases=1", "--json"];
        args.extend(
            ["--known=known.json"].into_iter().chain((!is_reduced).then_some("--no-reduce")),
        );
        assert_eq!(sandbox.run(&args).exits(0).json()["known"], 1, "{folder}");
    }
}

#[test]
fn stored_files_of_version_1_open() {
    let sandbox = Sandbox::new();
    let stored = project("tests/stored/v1");
    sandbox.run(&["replay", &format!("{stored}/reference")]).exits(1).prints("errno");
    let [reference, command] = ["reference", "command"].map(|name| format!("{stored}/{name}"));
    sandbox
        .run(&["replay", &reference, &command, "--passes=libcalls-shrinkwrap"])
        .exits(0)
        .prints("2 fixed");
    sandbox.write("known.json", std::fs::read(format!("{stored}/known.json")).unwrap());
    sandbox
        .run(&["accept", &reference, &command, "--known", "known.json"])
        .exits(0)
        .prints("added 1 finding");
    assert!(sandbox.read("known.json").contains("\"note\": \"a user's own words\""));

    // The second has a profile that was measured by running it.
    for pair in [
        ["6a0ba3ade6eebdcad71d6476358fbdb6fe5fadcd", "module.ll"],
        ["f22b20ee94c67e334a97c2d9359a8091147372ae", "measured.ll"],
    ] {
        let [from_bytes, stored_text] = pair.map(|name| {
            sandbox.run(&["opt", &format!("{stored}/corpus/{name}")]).exits(0).stdout.clone()
        });
        assert_eq!(from_bytes, stored_text, "a stored input must give the module that it gave");
    }
}

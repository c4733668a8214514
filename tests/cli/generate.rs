//! `optwitness gen`, and what only running its modules can show.

use std::process::Command;

use crate::support::{Sandbox, project};

fn generate(sandbox: &Sandbox, seed: u32, more: &[&str]) -> String {
    // Every test sees modules of both sorts.
    let preset: &[&str] = if seed % 2 == 1 { &["--themed"] } else { &[] };
    let seed = seed.to_string();
    sandbox.run(&[&["gen", "--seed", &seed], preset, more].concat()).exits(0).stdout.clone()
}

#[test]
fn the_seed_alone_decides_the_module() {
    let sandbox = Sandbox::new();
    assert_eq!(generate(&sandbox, 1, &[]), generate(&sandbox, 1, &[]));
    assert_ne!(generate(&sandbox, 1, &[]), generate(&sandbox, 2, &[]));
}

#[test]
fn the_first_line_is_a_command_that_works() {
    let sandbox = Sandbox::new();
    for seed in 0..40 {
        let text = generate(&sandbox, seed, &[]);
        let command = text.lines().next().unwrap().strip_prefix("; optwitness ").unwrap();
        sandbox.pipe(&command.split(' ').collect::<Vec<_>>(), &text).exits(0).prints("define");
    }
}

#[test]
fn each_pass_fires_on_most_modules_aimed_at_it() {
    let sandbox = Sandbox::new();
    for (pass, sign) in [
        ("function-specialization", ".specialized."),
        ("pgo-memop-opt", "MemOP.Case"),
        ("libcalls-shrinkwrap", "cdce.call"),
    ] {
        let fires = |&seed: &u32| {
            let args = ["opt", "--passes", pass, "-force-specialization"];
            sandbox
                .pipe(&args, generate(&sandbox, seed, &["--passes", pass]))
                .exits(0)
                .stdout
                .contains(sign)
        };
        let fired = (0..30).filter(fires).count();
        assert!(fired >= 21, "{pass} fired on {fired} of 30");
    }
}

#[test]
fn old_releases_get_typed_pointers() {
    let text = generate(&Sandbox::new(), 1, &["--passes", "pgo-memop-opt", "--llvm", "11"]);
    assert!(text.contains("i8*") && !text.contains("ptr %"), "{text}");
}

#[test]
fn bad_usage_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.run(&["gen", "--passes", "ipscp"]).exits(2).complains("ipsccp");
    sandbox.run(&["gen", "--llvm", "7"]).exits(2).complains("11 to 22");
}

#[test]
fn standalone_programs_are_defined_and_print() {
    let sandbox = Sandbox::new();
    for seed in 0..60 {
        let outcome = sandbox.pipe(&["run", "-"], generate(&sandbox, seed, &["--standalone"]));
        assert!(outcome.status < 64 && !outcome.stdout.is_empty(), "seed {seed}: {outcome:?}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn standalone_programs_print_what_native_code_prints() {
    let sandbox = Sandbox::new();
    for seed in 0..60 {
        sandbox.write("program.ll", generate(&sandbox, seed, &["--standalone"]));
        let native = Command::new("timeout")
            .args(["20", "lli-22"])
            .arg(sandbox.path("program.ll"))
            .output()
            .unwrap();
        let ours = sandbox.run(&["run", "program.ll"]);
        assert_eq!(
            (Some(ours.status), ours.stdout.as_bytes()),
            (native.status.code(), &native.stdout[..]),
            "seed {seed}"
        );
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_accepts_the_modules() {
    let sandbox = Sandbox::new();
    for seed in 0..100 {
        sandbox.write("module.ll", generate(&sandbox, seed, &[]));
        let verified = Command::new("opt-22")
            .arg("-disable-output")
            .arg(sandbox.path("module.ll"))
            .output()
            .unwrap();
        assert!(
            verified.status.success(),
            "seed {seed}: {}",
            String::from_utf8_lossy(&verified.stderr)
        );
    }
}

#[test]
fn a_seed_keeps_its_module_unless_a_preset_is_asked_for() {
    let sandbox = Sandbox::new();
    let stored = std::fs::read_to_string(project("tests/stored/v1/seed-7.ll")).unwrap();
    let [plain, with_preset] = [&[][..], &["--themed"]].map(|more| {
        let text = sandbox.run(&[&["gen", "--seed=7"], more].concat()).exits(0).stdout.clone();
        sandbox.pipe(&["opt", "-"], text).exits(0).stdout.clone()
    });
    assert_eq!(plain, sandbox.pipe(&["opt", "-"], stored).exits(0).stdout);
    assert_ne!(plain, with_preset);
}

#[test]
fn an_aim_decides_the_code_and_a_mistyped_one_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    let has_loop = |seed| generate(&sandbox, seed, &["--aim=licm"]).contains(" phi ");
    assert!((0..5).all(has_loop));
    sandbox.run(&["gen", "--aim=lcim"]).exits(2).complains("did you mean `licm`?");
    sandbox.run(&["fuzz", "--without=invok"]).exits(2).complains("did you mean `invoke`?");
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_reads_every_family_and_changes_what_is_aimed_at_its_pass() {
    let sandbox = Sandbox::new();
    for pass in ["instsimplify", "slp-vectorizer", "jump-threading", "indvars", "dse", "sroa"] {
        let against = format!("--against=opt-22 -S -passes={pass}");
        let summary =
            sandbox.run(&["fuzz", &against, "--cases=60", "--no-reduce", "--json"]).json();
        assert!(summary["inconclusive"]["refused"].is_null(), "{summary}");
        assert!(summary["changed"].as_u64() >= Some(30), "{pass}: {summary}");
    }
}

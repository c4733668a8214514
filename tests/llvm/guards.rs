//! Wherever a guard of libcalls-shrinkwrap skips a call, the host's libm would have left errno alone.

use std::process::Command;

use crate::support::{Outcome, Sandbox};

#[test]
#[ignore = "needs clang 22 and glibc"]
fn every_guard_is_sound_against_the_hosts_libm() {
    let sandbox = Sandbox::new();
    sandbox.write("guards.c", include_str!("guards.c"));
    let run = |program: &str, args: &[&str]| {
        Outcome::from(
            Command::new(program).args(args).current_dir(sandbox.path("")).output().unwrap(),
        )
    };
    // Only mem2reg runs, so that the calls are as they were written and the bases of pow are plain to see.
    run(
        "clang-22",
        &["-w", "-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "guards.c"],
    )
    .exits(0);
    run("opt-22", &["-S", "-passes=mem2reg", "guards.ll", "-o", "plain.ll"]).exits(0);
    sandbox.run(&["opt", "plain.ll", "-passes=libcalls-shrinkwrap", "-o", "wrapped.ll"]).exits(0);
    let wrappers =
        sandbox.read("wrapped.ll").lines().filter(|line| line.starts_with("cdce.call")).count();
    assert_eq!(wrappers, 3 * (18 + 10), "each function and each kind of pow, in each precision");
    run("clang-22", &["-w", "wrapped.ll", "-lm", "-o", "guards"]).exits(0);
    assert_eq!(run(sandbox.path("guards").to_str().unwrap(), &[]).exits(0).stdout, "");
}

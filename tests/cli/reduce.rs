use crate::support::Sandbox;

/// Lost errno, among code that has nothing to do with it.
const BURIED: &str = r#"
@counter = global i32 3
@exponent = global double -2000.0

define internal i32 @busy(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr @counter
  %new = mul i32 %old, 3
  store i32 %new, ptr @counter
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}

define i32 @entry_point(i1 %early) nounwind {
  %x = call i32 @busy(i32 4)
  br i1 %early, label %leave, label %work
work:
  %y = load double, ptr @exponent
  %unused = call double @pow(double 2.0, double %y)
  br label %leave
leave:
  ret i32 %x
}

declare double @pow(double, double)
"#;

const FAULT: [&str; 4] =
    ["--passes", "ipsccp,libcalls-shrinkwrap", "--inject", "libcalls-shrinkwrap-pow-underflow"];

fn buried() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("big.ll", BURIED);
    sandbox
}

fn instructions(text: &str) -> usize {
    text.lines().filter(|line| line.starts_with("  ")).count()
}

#[test]
fn a_miscompile_shrinks_to_its_call_and_its_pass() {
    let sandbox = buried();
    sandbox
        .run(&[&["reduce", "big.ll", "-o", "small.ll"], &FAULT[..]].concat())
        .exits(0)
        .complains("reduced 15 to 2 instructions");
    assert_eq!(
        sandbox.read("small.ll"),
        "; errno: lost from pow
; optwitness check small.ll --passes=libcalls-shrinkwrap --inject=libcalls-shrinkwrap-pow-underflow

define void @f0() {
b0:
  %v0 = call double @pow(double 2.000000e+00, double -2.000000e+03)
  ret void
}

declare double @pow(double, double)
"
    );
    sandbox.run(&[&["check", "small.ll"], &FAULT[..]].concat()).exits(1);
    assert_eq!(sandbox.read("big.ll"), BURIED);
}

#[test]
fn a_findings_folder_brings_its_optimizer() {
    let sandbox = Sandbox::new();
    let fault = "--inject=ipconstprop-first-return";
    let report = sandbox
        .run(&[
            "fuzz",
            fault,
            "--seed=1",
            "--cases=2000",
            "--jobs=1",
            "--stop-after=1",
            "--no-reduce",
            "--json",
        ])
        .exits(1)
        .json();
    let folder = report["findings"][0]["path"].as_str().unwrap();
    let small = sandbox.run(&["reduce", folder, "-o", "-"]).exits(0).stdout.clone();
    assert!(instructions(&small) <= 12, "{small}");
    sandbox.pipe(&["check", "-", "--passes=ipconstprop", fault], &small).exits(1);
    sandbox.pipe(&["check", "-", "--passes=ipconstprop"], &small).exits(0);
    assert_eq!(sandbox.run(&["reduce", folder, "-o", "-"]).stdout, small);
}

#[test]
fn a_call_and_its_callee_keep_agreeing_on_byval() {
    let module = "@g = global i32 0
        define internal void @set(ptr byval(i32) %p) {\n store i32 1, ptr %p\n ret void\n}
        define void @f() {\n call void @set(ptr byval(i32) @g)\n ret void\n}";
    let args = ["reduce", "-", "-o", "-", "--passes=ipconstprop", "--inject=ipconstprop-byval"];
    let small = Sandbox::new().pipe(&args, module).exits(0).stdout.clone();
    assert_eq!(small.matches("ptr byval(i32)").count(), 2, "{small}");
}

#[test]
fn an_input_without_a_fault_is_refused_with_what_was_seen() {
    let sandbox = buried();
    sandbox
        .run(&["reduce", "big.ll", "--passes=libcalls-shrinkwrap", "-o", "small.ll"])
        .exits(2)
        .complains("does not show a fault")
        .complains("agree");
    assert!(!sandbox.path("small.ll").exists());
}

#[test]
fn the_input_is_never_overwritten() {
    let sandbox = buried();
    sandbox
        .run(&[&["reduce", "big.ll", "-o", "./big.ll"], &FAULT[..]].concat())
        .exits(2)
        .complains("would overwrite the input");
    assert_eq!(sandbox.read("big.ll"), BURIED);
}

#[test]
fn it_asks_what_fails() {
    buried()
        .run(&["reduce", "big.ll", "-o", "small.ll"])
        .exits(2)
        .complains("--passes, --against or --test");
}

#[cfg(unix)]
mod commands {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::support::Outcome;

    fn script(sandbox: &Sandbox, name: &str, body: &str) {
        sandbox.write(name, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(sandbox.path(name), std::fs::Permissions::from_mode(0o755))
            .unwrap();
    }

    /// Runs the command in the header of a reduced file.
    fn run_header(sandbox: &Sandbox, file: &str) -> Outcome {
        let text = sandbox.read(file);
        let line = text.lines().find_map(|line| line.strip_prefix("; optwitness ")).unwrap();
        sandbox.run(&shlex::split(line).unwrap().iter().map(String::as_str).collect::<Vec<_>>())
    }

    #[test]
    fn a_script_follows_llvm_reduces_convention() {
        let sandbox = buried();
        script(&sandbox, "my test.sh", r#"grep -q "$1" "$2""#);
        sandbox
            .run(&[
                "reduce",
                "big.ll",
                "--test",
                "my test.sh",
                "--test-arg",
                "add nsw",
                "-o",
                "small.ll",
            ])
            .exits(0);
        let small = sandbox.read("small.ll");
        assert!(small.starts_with("; './my test.sh' 'add nsw' small.ll\n"), "{small}");
        assert!(small.contains("= add nsw i32") && instructions(&small) == 2, "{small}");

        sandbox
            .run(&["reduce", "big.ll", "--test", "grep -q absent", "-o", "none.ll"])
            .exits(2)
            .complains("exit status: 1");
    }

    #[test]
    fn a_crash_stays_the_same_crash_and_another_is_saved_beside_it() {
        let sandbox = buried();
        let crashes = r#"m=$(cat); case "$m" in
            *"mul i32"*) echo 'LLVM ERROR: cannot multiply' >&2; exit 1;;
            *"@busy"*) echo 'LLVM ERROR: cannot enter' >&2; exit 1;;
            esac; echo "$m""#;
        script(&sandbox, "opt.sh", crashes);
        sandbox
            .run(&["reduce", "big.ll", "--against", "./opt.sh", "-o", "small.ll"])
            .exits(0)
            .complains("still crash: LLVM ERROR: cannot multiply");
        let small = sandbox.read("small.ll");
        assert!(small.contains("mul i32") && instructions(&small) == 2, "{small}");
        assert!(
            sandbox.read("small.other-1.ll").starts_with("; crash: LLVM ERROR: cannot enter\n")
        );
    }

    #[test]
    fn invalid_output_is_reduced() {
        let sandbox = buried();
        sandbox
            .run(&[
                "reduce",
                "big.ll",
                "--against",
                "sed 's/= mul i32/= fmul i32/'",
                "-o",
                "small.ll",
            ])
            .exits(0)
            .complains("still invalid-ir");
        assert_eq!(instructions(&sandbox.read("small.ll")), 2);
    }

    #[test]
    fn a_target_that_never_ends_is_reduced_to_its_loop() {
        let sandbox = buried();
        let against = "--against=sed 's/= add nsw/= mul nsw/'";
        sandbox
            .run(&["reduce", "big.ll", against, "-o", "small.ll"])
            .exits(0)
            .complains("still hang: never ending in place of a return");
        let small = sandbox.read("small.ll");
        assert!(small.contains("add nsw") && instructions(&small) == 5, "{small}");
        run_header(&sandbox, "small.ll").exits(1).prints("hang");
    }

    #[test]
    fn a_miscompile_under_a_measured_profile_is_shown_again_with_that_profile() {
        let program = "define i32 @hot() {\n ret i32 7\n}
            define i32 @main() {\n call i32 @hot()\n call i32 @hot()\n ret i32 0\n}";
        // The result keeps the count of the two calls, and not the calls.
        let wrong_when_hot = r#"m=$(cat); case "$m" in
            *" 20000}"*) echo "$m" | sed 's/ret i32 7/ret i32 8/';;
            *) echo "$m";;
            esac"#;
        let sandbox = Sandbox::new();
        script(&sandbox, "opt.sh", wrong_when_hot);
        sandbox
            .pipe(&["reduce", "-", "--profile", "--against=./opt.sh", "-o", "small.ll"], program)
            .exits(0)
            .complains("to 1 instruction");
        run_header(&sandbox, "small.ll").exits(1).prints("result differs");
    }

    const SWAPS_WEIGHTS: &str =
        r#"--against=sed -E 's/(weights", )(i32 [0-9]+), (i32 [0-9]+)/\1\3, \2/'"#;

    #[test]
    fn an_untrue_profile_is_reduced_to_one_branch() {
        // Without its call the loop never ends, and no state of it repeats.
        let program = "@steps = internal global i64 0
            define internal void @step() {
              %old = load i64, ptr @steps
              %new = add i64 %old, 1
              store i64 %new, ptr @steps
              ret void
            }
            define i32 @main() {
            entry:
              br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %next, %loop ]
              %next = add i32 %i, 1
              call void @step()
              %steps = load i64, ptr @steps
              %more = icmp ult i64 %steps, 4
              br i1 %more, label %loop, label %done
            done:
              ret i32 %next
            }";
        let sandbox = Sandbox::new();
        sandbox
            .pipe(&["reduce", "-", "--profile", SWAPS_WEIGHTS, "-o", "small.ll"], program)
            .exits(0)
            .complains("to 3 instructions")
            .complains("still profile: untrue branch weights");
        run_header(&sandbox, "small.ll").exits(1).prints("untrue branch weights");
    }

    #[test]
    fn a_finding_of_an_untrue_profile_is_reduced_as_one() {
        let sandbox = Sandbox::new();
        let campaign =
            ["fuzz", SWAPS_WEIGHTS, "--profile", "--cases=400", "--jobs=1", "--stop-after=1"];
        let report =
            sandbox.run(&[&campaign[..], &["--no-reduce", "--json"]].concat()).exits(1).json();
        let folder = report["findings"][0]["path"].as_str().unwrap();
        sandbox
            .run(&["reduce", folder, "-o", "small.ll"])
            .exits(0)
            .complains("still profile: untrue branch weights");
        let small = sandbox.read("small.ll");
        assert!(instructions(&small) <= 6, "{small}");
        run_header(&sandbox, "small.ll").exits(1).prints("untrue branch weights");
    }

    #[test]
    fn ctrl_c_leaves_the_best_so_far() {
        let sandbox = buried();
        // It interrupts the reducer once a smaller module is on disk.
        let interrupts = r#"if [ -f small.ll ] && ! grep -q @pow small.ll; then kill -INT $PPID; sleep 60; fi; grep -q 'mul i32' "$1""#;
        script(&sandbox, "test.sh", interrupts);
        sandbox
            .run(&["reduce", "big.ll", "--test=test.sh", "--timeout=90s", "-o", "small.ll"])
            .exits(0)
            .complains("stopped early");
        let small = sandbox.read("small.ll");
        assert!(small.contains("mul i32") && !small.contains("@pow"), "{small}");
    }

    #[test]
    fn the_end_of_time_leaves_the_best_so_far() {
        let sandbox = buried();
        sandbox
            .run(&["reduce", "big.ll", "--test=true", "--time=1ns", "-o", "small.ll"])
            .exits(0)
            .complains("stopped early");
        assert!(sandbox.read("small.ll").ends_with(BURIED));
    }

    #[test]
    fn jobs_do_not_change_the_result_which_goes_to_reduced_ll() {
        let reduced = |jobs| {
            let sandbox = buried();
            sandbox
                .run(&["reduce", "big.ll", "--test=grep -q 'mul i32'", "-j", jobs])
                .exits(0)
                .complains("nothing is left to try");
            sandbox.read("reduced.ll")
        };
        assert_eq!(reduced("1"), reduced("4"));
    }

    #[test]
    fn a_flaky_test_is_named_and_does_not_lose_the_fault() {
        let sandbox = buried();
        // Every fourth run finds anything interesting.
        script(
            &sandbox,
            "test.sh",
            r#"echo >> runs; grep -q 'mul i32' "$1" || [ $(($(wc -l < runs) % 4)) = 0 ]"#,
        );
        sandbox.run(&["reduce", "big.ll", "--test=test.sh"]).exits(0).complains("flaky");
        assert!(sandbox.read("reduced.ll").contains("mul i32"));
    }

    #[test]
    fn a_fault_that_printing_loses_is_reduced_by_lines() {
        let sandbox = Sandbox::new();
        sandbox.write("big.ll", BURIED.replace("work:\n", "work:\n; trips\n"));
        sandbox.run(&["reduce", "big.ll", "--test=grep -q trips"]).exits(0).complains("by lines");
        let small = sandbox.read("reduced.ll");
        assert!(
            small.contains("\n; trips\n") && !small.contains("@pow") && !small.contains("store"),
            "{small}"
        );
    }

    #[test]
    #[ignore = "needs LLVM 22"]
    fn a_pipeline_is_reduced_to_its_pass() {
        let sandbox = buried();
        let against =
            "--against=opt-22 -S -passes=function(sroa,instsimplify,libcalls-shrinkwrap),globaldce";
        sandbox
            .run(&["reduce", "big.ll", against])
            .exits(0)
            .complains("reduced.ll --against 'opt-22 -S -passes=libcalls-shrinkwrap'");
        run_header(&sandbox, "reduced.ll").exits(1).prints("lost from pow");
    }

    #[test]
    #[ignore = "needs LLVM 22"]
    fn a_fault_of_llvm_is_reduced_in_few_runs() {
        let sandbox = buried();
        let against = "--against=opt-22 -S -passes=libcalls-shrinkwrap";
        let said =
            sandbox.run(&["reduce", "big.ll", against, "-o", "small.ll"]).exits(0).stderr.clone();
        let runs = said
            .split_once("to 2 instructions in ")
            .and_then(|(_, rest)| rest.split(' ').next()?.parse::<u32>().ok());
        assert!(runs.is_some_and(|runs| runs <= 60), "{said}");
        assert!(sandbox.read("small.ll").contains("define void @f0()"));
        sandbox.run(&["check", "small.ll", against]).exits(1);
    }
}

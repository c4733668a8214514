use std::process::Command;

use crate::support::{Sandbox, project};

const HELLO: &str = r#"
@text = constant [3 x i8] c"hi\00"
declare i32 @puts(ptr)
define i32 @main(i32 %argc, ptr %argv) {
  call i32 @puts(ptr @text)
  %status = add i32 %argc, 2
  ret i32 %status
}
"#;

const FUNCTIONS: &str = r#"
declare double @pow(double, double)
declare void @unknown()
declare void @abort()
declare ptr @malloc(i64)
declare void @free(ptr)
define double @power(double %y) {
  %r = call double @pow(double 2.0, double %y)
  ret double %r
}
define <2 x i8> @swap(<2 x i8> %v, i128 %wide, ptr %p) {
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}
define i8 @peek(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @stale() {
  %block = call ptr @malloc(i64 4)
  call void @free(ptr %block)
  %v = call i8 @peek(ptr %block)
  ret i8 %v
}
define void @count(i64 %n) {
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %next, %loop ]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @outside() {
  call void @unknown()
  ret void
}
define void @dies() {
  call void @abort()
  unreachable
}
"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("hello.ll", HELLO).write("f.ll", FUNCTIONS);
    sandbox
}

#[test]
fn a_program_gives_its_output_and_status() {
    assert_eq!(sandbox().run(&["run", "hello.ll", "--arg", "word"]).exits(4).stdout, "hi\n");
    sandbox().pipe(&["run", "-"], HELLO).exits(3);
    sandbox().run(&["run", "f.ll", "--entry", "dies"]).exits(134).complains("aborted");
}

#[test]
fn an_entry_takes_constants_and_prints_its_result() {
    let power = |y| sandbox().run(&["run", "f.ll", "--entry", "power", "--arg", y]).stdout;
    assert_eq!(power("0x4008000000000000"), "returned double 8.0\n");
    assert_eq!(power("-2000"), "returned double 0.0, errno 34\n");
    assert_eq!(power("poison"), "returned double poison\n");
    sandbox()
        .run(&["run", "f.ll", "--entry=swap", "--arg=<-1, undef>", "--arg=-1", "--arg=@peek"])
        .exits(0)
        .prints("<2 x i8> <undef, -1>");
}

#[test]
fn a_request_that_does_not_fit_the_module_is_bad_usage() {
    let run = |args: &[&str]| sandbox().run(&[&["run", "f.ll"], args].concat());
    run(&[]).exits(2).complains("does not define @main; --entry can name @power, @swap");
    run(&["--entry", "power"]).exits(2).complains("@power takes (double)");
    run(&["--entry", "count", "--arg", "18446744073709551616"])
        .exits(2)
        .complains("not a value of type i64");
}

#[test]
fn undefined_behaviour_shows_the_access_the_calls_and_the_allocation() {
    sandbox()
        .run(&["run", "f.ll", "--entry", "stale"])
        .exits(125)
        .complains("undefined behaviour: an access to an object after its lifetime")
        .complains("in @peek at f.ll:16\n      %v = load i8, ptr %p")
        .complains("called from @stale at f.ll:22")
        .complains("allocated in @stale at f.ll:20")
        .complains("its lifetime ended in @stale at f.ll:21");
}

#[test]
fn a_limit_names_its_flag_and_the_unknown_is_not_guessed() {
    let run = |args: &[&str]| sandbox().run(&[&["run", "f.ll", "--entry"], args].concat());
    run(&["count", "--arg=-1", "--fuel", "1000"]).exits(125).complains("--fuel raises it");
    run(&["stale", "--max-depth", "1"]).exits(125).complains("--max-depth raises it");
    run(&["stale", "--max-memory", "0"]).exits(125).complains("--max-memory raises it");
    run(&["outside"]).exits(125).complains("not supported: this call of @unknown");
    sandbox().run(&["run", "hello.ll", "--max-output", "0"]).exits(125).complains("--max-output");
}

#[test]
fn json_holds_the_outcome_and_the_output() {
    let json = sandbox().run(&["run", "hello.ll", "--json"]).exits(3).json();
    assert_eq!((&json["version"], &json["status"]), (&1.into(), &3.into()));
    assert_eq!((&json["outcome"], &json["stdout"]), (&"exited".into(), &"hi\n".into()));
    let json = sandbox().run(&["run", "f.ll", "--entry", "stale", "--json"]).exits(125).json();
    assert_eq!(json["outcome"], "undefined");
    assert_eq!(json["stack"][1]["function"], "stale");
    assert_eq!(json["access"]["object"], "heap(%block)");
}

#[test]
fn a_trace_shows_each_value() {
    sandbox()
        .run(&["run", "f.ll", "--entry", "count", "--arg", "2", "--trace"])
        .complains("@count: %i = phi i64 [ 0, %start ], [ %next, %loop ]  ; 1\n")
        .complains("@count: %more = icmp ult i64 %next, %n  ; false\n");
}

#[test]
fn a_profile_has_the_counts_of_the_run() {
    let sandbox = sandbox();
    sandbox.run(&["run", "f.ll", "--entry=count", "--arg=10", "--profile-out=out.ll"]).exits(0);
    let profiled = sandbox.read("out.ll");
    assert!(profiled.contains(r#"!{!"branch_weights", i32 9, i32 1}"#), "{profiled}");
    assert!(profiled.contains(r#"!{!"function_entry_count", i64 1}"#), "{profiled}");
    sandbox.run(&["run", "f.ll", "--entry=stale", "--profile-out=none.ll"]).exits(125);
    assert!(!sandbox.path("none.ll").exists());
}

#[test]
#[ignore = "needs LLVM 22"]
fn compiled_programs_print_what_native_code_prints() {
    let sandbox = Sandbox::new();
    let path = sandbox.path("program.ll");
    for (program, flag) in
        [("errno_edges.c", "-fno-builtin"), ("library.c", "-w"), ("exceptions.cpp", "-w")]
    {
        for level in ["-O0", "-O2"] {
            let source = project(&format!("tests/programs/{program}"));
            let mut clang = Command::new("clang-22");
            clang.args([level, flag, "-S", "-emit-llvm", &source, "-o"]).arg(&path);
            assert!(clang.status().unwrap().success());
            let native = Command::new("lli-22").arg(&path).output().unwrap();
            assert!(native.status.success() && !native.stdout.is_empty());
            let ours = sandbox.run(&["run", "program.ll"]);
            assert_eq!(
                ours.exits(0).stdout,
                String::from_utf8_lossy(&native.stdout),
                "{program} {level}"
            );
        }
    }
}

//! Programs that read stdin and files, under `run`, `check` and `serve`.

use std::process::Command;

use serde_json::json;

use crate::support::{Sandbox, project};

/// Copies the first byte of the file `argv[1]`, halved and plus that of stdin, to `out` and to
/// stdout. It returns 7 if there is no such file.
const PROGRAM: &str = r#"@r = constant [2 x i8] c"r\00"
@w = constant [2 x i8] c"w\00"
@out = constant [4 x i8] c"out\00"
declare ptr @fopen(ptr, ptr)
declare i32 @getc(ptr)
declare i32 @getchar()
declare i32 @fputc(i32, ptr)
declare i32 @putchar(i32)
define i32 @main(i32 %argc, ptr %argv) {
  %at = getelementptr ptr, ptr %argv, i64 1
  %path = load ptr, ptr %at
  %in = call ptr @fopen(ptr %path, ptr @r)
  %missing = icmp eq ptr %in, null
  br i1 %missing, label %fail, label %copy
copy:
  %a = call i32 @getc(ptr %in)
  %b = call i32 @getchar()
  %half = sdiv i32 %a, 2
  %sum = add i32 %half, %b
  %file = call ptr @fopen(ptr @out, ptr @w)
  call i32 @fputc(i32 %sum, ptr %file)
  call i32 @putchar(i32 %sum)
  ret i32 0
fail:
  ret i32 7
}
"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p.ll", PROGRAM).write("a b", "\x02").write("in", [b'A', 0xff]);
    sandbox
}

#[test]
fn a_program_sees_stdin_and_copies_of_the_named_files() {
    let sandbox = sandbox();
    let ran = sandbox.pipe(&["run", "p.ll", "--arg", "./a b", "--file", "a b"], "A");
    assert_eq!(ran.exits(0).stdout, "B");
    assert!(!sandbox.path("out").exists());
    sandbox.run(&["run", "p.ll", "--arg", "a b"]).exits(7);
    sandbox.run(&["run", "p.ll", "--file", "none"]).exits(2).complains("none");
}

#[test]
fn run_does_not_wait_for_a_stdin_that_is_not_read() {
    let sandbox = sandbox();
    let mut child = sandbox.command(&["run", "p.ll", "--arg", "none"]).spawn().unwrap();
    let _open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(7));
}

#[test]
fn only_a_normal_exit_flushes() {
    let program = |ending| {
        format!(
            "declare i32 @putchar(i32) declare i32 @fflush(ptr)
            declare void @exit(i32) declare void @_exit(i32) declare void @abort()
            define void @main() {{
              call i32 @putchar(i32 97) call i32 @fflush(ptr null) call i32 @putchar(i32 98)
              call void {ending} unreachable
            }}"
        )
    };
    for (ending, status, output) in
        [("@exit(i32 3)", 3, "ab"), ("@_exit(i32 3)", 3, "a"), ("@abort()", 134, "a")]
    {
        assert_eq!(Sandbox::new().pipe(&["run"], program(ending)).exits(status).stdout, output);
    }
}

#[test]
fn what_is_written_to_a_file_is_observed_and_the_witness_replays() {
    let sandbox = sandbox();
    sandbox.write("right.ll", PROGRAM.replace("add i32 %half, %b", "add i32 %b, %half"));
    sandbox.write("wrong.ll", PROGRAM.replace("@fputc(i32 %sum", "@fputc(i32 %b"));
    let check = |target| {
        sandbox.run(&[
            "check", "p.ll", target, "--arg", "a b", "--file", "a b", "--stdin", "in", "--json",
        ])
    };
    check("right.ll").exits(0);
    let report = check("wrong.ll").exits(1).json();
    let witness = &report["witness"];
    assert_eq!(witness["source"]["observed"], "writes \"B\" to the file out");
    assert_eq!(witness["commands"][0], "optwitness run p.ll '--arg=a b' '--file=a b' < in");
    assert_eq!(witness["input"]["program"]["stdin"], json!([65, 255]));

    let elsewhere = Sandbox::new();
    elsewhere.write("p.ll", PROGRAM).write("wrong.ll", sandbox.read("wrong.ll"));
    elsewhere.write("report.json", report.to_string());
    elsewhere.run(&["check", "p.ll", "wrong.ll", "--replay", "report.json"]).exits(1);
}

#[test]
fn arguments_need_a_program() {
    let sandbox = sandbox();
    sandbox.write("f.ll", "define void @f() { ret void }");
    sandbox.run(&["check", "f.ll", "f.ll", "--arg", "1"]).exits(2).complains("@main");
}

#[test]
fn a_request_holds_its_files_and_cannot_name_one() {
    let requests = [
        json!({"command": "run", "module": PROGRAM, "args": ["x"], "stdin": "A", "files": {"x": [4]}}),
        json!({"command": "run", "module": PROGRAM, "args": ["a b"]}),
        json!({"command": "run", "module": PROGRAM, "files": ["a b"]}),
        json!({"command": "check", "source": PROGRAM, "target": PROGRAM.replace("%a, 2", "%a, 1"),
            "program": {"args": ["x"], "files": {"x": "x"}}}),
    ];
    let served =
        sandbox().pipe(&["serve"], requests.map(|request| format!("{request}\n")).concat());
    let replies: Vec<serde_json::Value> =
        served.exits(0).stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(replies[0]["result"]["stdout"], "C");
    assert_eq!(replies[1]["result"]["status"], 7);
    assert!(replies[2]["error"].is_string());
    assert_eq!(replies[3]["result"]["witness"]["input"]["program"]["files"]["x"], "x");
}

#[test]
#[ignore = "needs LLVM 22"]
fn streams_and_scanning_work_as_they_do_natively() {
    let (sandbox, source) = (Sandbox::new(), project("tests/programs/streams.c"));
    let text = std::fs::read(project("tests/programs/streams.txt")).unwrap();
    sandbox.write("streams.txt", &text);
    for flags in [&["-O0"][..], &["-O2"], &["-O2", "-D_FORTIFY_SOURCE=2"]] {
        for output in [&["-S", "-emit-llvm", "-o", "program.ll"][..], &["-o", "program"]] {
            let args = [&["-w", &source], flags, output].concat();
            assert!(sandbox.inside(Command::new("clang-22"), &args).status().unwrap().success());
        }
        for (argv, status) in [(&["streams.txt"][..], 0), (&["-", "exit"], 3), (&["-", "lines"], 3)]
        {
            let mut native = sandbox.inside(Command::new(sandbox.path("program")), argv);
            let stdin = std::fs::File::open(sandbox.path("streams.txt")).unwrap();
            let native = native.stdin(stdin).output().unwrap();
            assert_eq!(native.status.code(), Some(status));
            let mut args = vec!["run", "program.ll", "--file", "streams.txt"];
            args.extend(argv.iter().flat_map(|&word| ["--arg", word]));
            let ours = sandbox.pipe(&args, &text);
            assert_eq!(
                ours.exits(status).stdout,
                String::from_utf8_lossy(&native.stdout),
                "{flags:?} {argv:?}"
            );
        }
    }
}

//! What reports say, on whole modules.

use optwitness_oracle::{Options, Rendering};

use crate::{check, edited, module, summary};

const UNSUPPORTED: &str = "define void @odd(ppc_fp128 %v) {\n ret void\n}\n";

fn adder(constant: i32) -> String {
    format!("define i8 @add(i8 %x) {{\n %r = add i8 %x, {constant}\n ret i8 %r\n}}\n")
}

#[test]
fn one_unsupported_entry_leaves_the_others_their_verdict() {
    let report = check(&(adder(1) + UNSUPPORTED), &(adder(-255) + UNSUPPORTED));
    assert_eq!(summary(&report), "agree");
    assert_eq!(report.inconclusive_entries[0].0, "odd");
    assert_eq!(summary(&check(&(adder(1) + UNSUPPORTED), &(adder(2) + UNSUPPORTED))), "value");
}

#[test]
fn an_unchanged_entry_cannot_vouch_for_a_changed_one() {
    let changed = UNSUPPORTED.replace("ret void", "unreachable");
    assert_eq!(summary(&check(&(adder(1) + UNSUPPORTED), &(adder(1) + &changed))), "unsupported");
}

#[test]
fn nothing_to_call_is_no_agreement() {
    assert_eq!(summary(&check("@g = global i8 0", "@g = global i8 0")), "no-entry");
}

#[test]
fn running_out_of_fuel_is_no_hang() {
    let counting = "define i8 @add(i8 %x) {\nstart:\n br label %l\nl:\n %i = phi i64 [0, %start], [%n, %l]\n \
                    %n = add i64 %i, 1\n br label %l\n}";
    let report =
        optwitness_oracle::check(&module(&adder(1)), &module(counting), &Options::campaign());
    assert_eq!(summary(&report), "limit");
}

#[test]
fn a_visible_definition_must_stay() {
    assert_eq!(summary(&check(&adder(1), "@g = global i8 0")), "new-ub");
    assert_eq!(summary(&check(&(adder(1) + "@g = global i8 0"), &adder(1))), "memory");
    assert_eq!(
        summary(&check(&(adder(1) + "@g = constant i8 0"), &(adder(1) + "@g = constant i8 1"))),
        "memory"
    );
}

#[test]
fn a_store_shows_even_if_the_declaration_is_gone() {
    let source =
        "@g = external global i32\ndefine void @f() {\n store i32 77, ptr @g\n ret void\n}";
    assert_eq!(summary(&check(source, "define void @f() {\n ret void\n}")), "memory");
}

#[test]
fn a_large_object_is_compared_once_it_is_written() {
    let source = "@g = global [100000 x i8] zeroinitializer
                  define void @f() {\n store i8 1, ptr @g\n ret void\n}";
    assert_eq!(edited(source, "i8 1", "i8 2"), "memory");
}

#[test]
fn output_keeps_its_stream() {
    let source = "@stdout = external global ptr\n@stderr = external global ptr
        declare i32 @fputc(i32, ptr)
        define i32 @main() {
          %out = load ptr, ptr @stdout\n %err = load ptr, ptr @stderr
          call i32 @fputc(i32 97, ptr %out)\n call i32 @fputc(i32 98, ptr %err)\n ret i32 0
        }";
    assert_eq!(summary(&check(source, source)), "agree");
    assert_eq!(edited(source, "97, ptr %out", "97, ptr %err"), "events");
    assert_eq!(edited(source, "98, ptr %err", "98, ptr %out"), "events");
}

#[test]
fn constructors_run_first() {
    let getter = "define i32 @f() {\n %r = load i32, ptr @g\n ret i32 %r\n}\n";
    let source = "@g = internal global i32 0\ndefine internal void @init() {\n store i32 5, ptr @g\n ret void\n}\n\
                  @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr null }]\n";
    assert_eq!(
        summary(&check(
            &(source.to_owned() + getter),
            &format!("@g = internal global i32 5\n{getter}")
        )),
        "agree"
    );
}

#[test]
fn small_spaces_are_enumerated_and_unreached_changes_listed() {
    let target = "define i8 @add(i8 %x) {\n br i1 false, label %dead, label %live\ndead:\n ret i8 0\n\
                  live:\n %r = add i8 %x, 1\n ret i8 %r\n}";
    let report = check(&adder(1), target);
    assert_eq!((summary(&report), report.counts.enumerated_entries), ("agree", 1));
    assert_eq!(report.unreached_blocks, ["@add:%dead"]);
}

#[test]
fn names_stay_text_in_commands_and_graphs() {
    let [source, target] =
        [1, 2].map(|constant| module(&adder(constant).replace("@add", r#"@"a'b; \22c""#)));
    let report = optwitness_oracle::check(&source, &target, &Options::default());
    let rendering = Rendering {
        source: &source,
        target: &target,
        source_path: Some("my file.ll"),
        target_path: None,
    };
    assert_eq!(
        rendering.json(&report)["witness"]["commands"][0],
        r#"optwitness run 'my file.ll' --entry 'a'\''b; "c' --arg=0"#
    );
    assert!(rendering.dot(&report).contains(r#"label="source @a'b; \"c";"#));
}

const GUARDED: &str = "
@limit = external global i32
declare i32 @next(i32)
declare double @log(double)
define i32 @f(ptr %p, double %x) {
  %n = call i32 @next(i32 1)
  %limit = load i32, ptr @limit
  %r = add i32 %n, %limit
  store i32 2, ptr %p
  %unused = call double @log(double %x)
  ret i32 %r
}";

/// Edits of `GUARDED`, with a line that the driver prints for the source only.
const FAULTS: [(&str, &str, &str); 4] = [
    ("add i32", "sub i32", "@f returns"),
    ("store i32 2", "store i32 3", "holds 2"),
    ("@next(i32 1)", "@next(i32 2)", "call of @next 1"),
    ("%unused = call double @log(double %x)", "", "errno 3"),
];

fn driver(target: &str) -> optwitness_oracle::Driver {
    let report = check(GUARDED, target);
    let input = &report.verdict.witness().unwrap().input;
    optwitness_oracle::native_driver(&module(GUARDED), &module(target), input)
        .unwrap_or_else(|| panic!("{input:?}"))
}

#[test]
fn a_driver_prints_each_sort_of_difference() {
    for (old, new, line) in FAULTS {
        let driver = driver(&GUARDED.replace(old, new));
        assert!(driver.before.contains(line) && driver.before != driver.after, "{}", driver.before);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn native_code_prints_what_the_driver_predicts() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    for (old, new, _) in FAULTS {
        let target = GUARDED.replace(old, new);
        let driver = driver(&target);
        std::fs::write(folder.join("driver.ll"), ir::print(&driver.module)).unwrap();
        for (text, expected) in [(GUARDED, &driver.before), (&target, &driver.after)] {
            std::fs::write(folder.join("module.ll"), text).unwrap();
            let mut clang = std::process::Command::new("clang-22");
            assert!(
                clang
                    .args(["-w", "driver.ll", "module.ll", "-lm", "-o", "driven"])
                    .current_dir(folder)
                    .status()
                    .unwrap()
                    .success()
            );
            let output = std::process::Command::new(folder.join("driven")).output().unwrap();
            assert_eq!(&String::from_utf8(output.stdout).unwrap(), expected);
        }
    }
}

#[test]
fn a_stored_input_cannot_have_impossible_types() {
    let input = r#"{"world": {"answers": [{"type": {"int": 0}, "value": "undef"}]}}"#;
    let error = serde_json::from_str::<optwitness_oracle::Input>(input).unwrap_err();
    assert!(error.to_string().contains("no type has 0 bits"));
}

#[test]
fn the_attributes_that_llvm_gives_an_intrinsic_are_no_change() {
    let text = |attributes: &str| {
        format!(
            "declare i8 @llvm.ctpop.i8(i8) {attributes}\ndefine i8 @f(i8 %x) {{\n\
             %r = call i8 @llvm.ctpop.i8(i8 %x)\n ret i8 %r\n}}"
        )
    };
    let report = check(&text(""), &text("nounwind speculatable willreturn memory(none)"));
    assert_eq!((summary(&report), report.functions.len()), ("agree", 0));
}

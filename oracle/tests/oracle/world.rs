//! The world does what a stored input says, and no more.

use interpreter::{Content, Machine, Place, Word};
use ir::{BlockId, FuncId, InstId};
use optwitness_oracle::{Options, Watcher, check, watch};
use serde_json::{Value, json};

use crate::{edit, module, replay, summary};

fn input(world: Value) -> Value {
    json!({ "calls": [{ "entry": "f" }], "world": world })
}

#[test]
fn unknown_functions_have_only_the_habits_that_the_input_gives_them() {
    let source = "@visible = global i32 0\n@hidden = internal global i32 0
        declare void @take(ptr)
        define internal void @set() {\n store i32 1, ptr @hidden\n ret void\n}
        define i32 @f() {
          call void @take(ptr @set)
          %written = load i32, ptr @visible\n %called = load i32, ptr @hidden
          %r = or i32 %written, %called\n ret i32 %r
        }";
    let habits = ["touches_memory", "calls_back", "unwinds"];
    let targets = [
        edit(source, "or i32 %written", "or i32 0"),
        edit(source, "%written, %called", "%written, 0"),
        edit(source, "(ptr @set)", "(ptr @set) nounwind"),
    ];
    let answers = json!([{ "type": { "int": 32 }, "value": { "bits": "0x2" } }]);
    for (needed, target) in habits.into_iter().zip(&targets) {
        for habit in habits {
            let shows = (0..16).any(|seed| {
                let world = json!({ "seed": seed, "answers": answers, habit: true });
                replay(source, target, input(world)).verdict.witness().is_some()
            });
            assert_eq!(shows, habit == needed, "{habit} where it takes {needed}");
        }
    }
}

#[test]
fn an_answer_keeps_to_the_attributes_of_the_result() {
    for (attributes, answer) in [
        ("noundef", json!("poison")),
        ("noundef", json!("undef")),
        ("noundef range(i8 -2, 3)", json!({ "bits": "0x40" })),
    ] {
        let source = format!(
            "declare {attributes} i8 @get() willreturn
             define i8 @f() {{\n %r = call i8 @get()\n ret i8 %r\n}}"
        );
        let world = json!({ "answers": [{ "type": { "int": 8 }, "value": answer }] });
        assert_eq!(summary(&replay(&source, &source, input(world))), "agree", "{answer}");
    }
}

#[test]
fn an_unobservable_function_stays_inside_its_arguments() {
    let source = "@g = global i8 0
        declare void @fill(ptr) memory(argmem: readwrite) willreturn nounwind
        define void @f() {\n call void @fill(ptr getelementptr (i8, ptr @g, i64 1))\n ret void\n}";
    assert_eq!(summary(&replay(source, source, input(json!({ "touches_memory": true })))), "agree");
}

#[test]
fn stores_keep_to_the_promises_of_the_source() {
    let source = "declare void @look(ptr readonly)
        define void @f() {\n %p = alloca i32\n call void @look(ptr %p)\n ret void\n}";
    for seed in 0..16 {
        let world = json!({ "seed": seed, "touches_memory": true });
        assert_eq!(summary(&replay(source, source, input(world))), "agree", "seed {seed}");
    }
}

#[derive(Default)]
struct Log {
    blocks: usize,
    values: Vec<Content>,
}

impl Watcher for Log {
    fn enter_block(&mut self, _: FuncId, _: BlockId, _: Option<(InstId, u32)>) {
        self.blocks += 1;
    }

    fn trace(&mut self, _: &Machine<'_>, _: Place, value: &[Word]) {
        self.values.extend(value.iter().map(|word| word.content.clone()));
    }
}

#[test]
fn a_watcher_sees_blocks_and_on_request_values() {
    let text =
        "define internal i8 @f() {\n br label %next\nnext:\n %r = udiv i8 6, 2\n ret i8 %r\n}";
    let input = serde_json::from_value(input(json!({}))).unwrap();
    for (values, expected) in [(false, vec![]), (true, vec![Content::Bits(3)])] {
        let mut log = Log::default();
        assert!(watch(&module(text), &input, 100, values, &mut log).is_some());
        assert_eq!((log.blocks, log.values), (2, expected));
    }
    let undefined = module(&edit(text, "6, 2", "6, 0"));
    assert_eq!(watch(&undefined, &input, 100, false, &mut Log::default()), None);
}

#[test]
fn an_input_of_a_later_world_is_refused() {
    let read = |text| serde_json::from_str::<optwitness_oracle::Input>(text);
    assert_eq!(read(r#"{"world_version": 1}"#).unwrap(), read("{}").unwrap());
    let error = read(r#"{"world_version": 99}"#).unwrap_err().to_string();
    assert!(error.contains("world version 99 needs a later release"), "{error}");
}

#[test]
fn a_run_out_of_fuel_says_nothing_of_inputs_that_could_end_it() {
    let spin = "br i1 %stops, label %x, label %l
        l: %i = phi i64 [ 0, %e ], [ %n, %l ]\n %n = add i64 %i, 1\n br label %l
        x: ret i32 1\n}";
    let rare = "%stops = icmp eq i32 %v, 77777";
    for start in [
        format!("define i32 @f(i32 %v) {{\ne: {rare}"),
        format!("@g = global i32 0\ndefine i32 @f() {{\ne: %v = load i32, ptr @g\n{rare}"),
        format!("declare i32 @g()\ndefine i32 @f() {{\ne: %v = call i32 @g()\n{rare}"),
    ] {
        let source = format!("{start}\n{spin}");
        let target = edit(&source, "ret i32 1", "ret i32 2");
        let mut options = Options::default();
        options.fuel = 2_000;
        let report = check(&module(&source), &module(&target), &options);
        assert!(report.verdict.witness().is_some(), "{source}");
    }
}

#[test]
fn a_callee_may_free_its_argument_unless_it_promises_not_to() {
    let source = "declare void @use(ptr)
        define void @f(ptr noundef %p) {\n %v = load i8, ptr %p\n call void @use(ptr %p)\n ret void\n}";
    let late = |source: &str| {
        let target = edit(source, "ret void", "%w = load i8, ptr %p\n ret void");
        summary(&check(&module(source), &module(&target), &Options::default()))
    };
    assert_eq!(late(source), "new-ub");
    assert_eq!(late(&edit(source, "@use(ptr)", "@use(ptr) nofree")), "agree");
}

#[test]
fn a_module_with_only_a_constructor_can_be_checked() {
    let source = "@g = global i8 0
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @c, ptr null }]
        define internal void @c() {\n store i8 1, ptr @g\n ret void\n}";
    assert_eq!(summary(&crate::check(source, "@g = global i8 1")), "agree");
    assert_eq!(summary(&crate::check(source, "@g = global i8 0")), "memory");
}

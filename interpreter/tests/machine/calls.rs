use ir::{BlockId, FuncId, InstId, ModRef};
use optwitness_interpreter::{
    Cause, Content, ForeignCall, Machine, Place, Probes, Run, Value, Word, World,
};

use crate::support::{LIMITS, Simple, describe, entry, module, outcome, table};

#[test]
fn callees() {
    let prelude = "
        define i32 @id(i32 %x) { ret i32 %x }
        define fastcc i32 @quick() { ret i32 1 }
        @other = alias i32 (i32), ptr @id
        @table = constant ptr @id
        define i32 @second(i32 %n, ...) {
            %list = alloca ptr
            call void @llvm.va_start.p0(ptr %list)
            va_arg ptr %list, double
            %r = va_arg ptr %list, i32
            ret i32 %r
        }";
    table(
        prelude,
        "
        i32 | %r = call i32 @other(i32 4) => 4
        i32 | %p = load ptr, ptr @table; call i32 %p(i32 3); %r = call i32 %p(i32 4) => 4
        i32 | %r = call i32 null() => UB: a call of what is no function
        i32 | %r = call i32 @table() => UB: a call of what is no function
        i32 | %r = call i32 @quick() => UB: a call with the wrong calling convention
        i32 | %r = call i32 @id(i64 1) => not supported: a call whose type is not its callee's
        i32 | %r = call i32 asm \"\", \"=r\"() => not supported: inline assembly
        i32 | %r = call i32 (i32, ...) @second(i32 0, double 1.0, i32 7) => 7
        i32 | %r = call i32 (i32, ...) @second(i32 0, double 1.0) => UB: an access out of bounds
    ",
    );
}

#[test]
fn control_flow() {
    table("", "
        i8 | e:; br label %l; l:; %r = phi i8 [1, %e], [%b, %l]; %b = phi i8 [2, %e], [%r, %l]; %c = phi i1 [1, %e], [0, %l]; br i1 %c, label %l, label %x; x: => 2
        i8 | e:; switch i8 -1, label %x [i8 3, label %x i8 -1, label %a]; a:; br label %x; x:; %r = phi i8 [0, %e], [0, %e], [1, %a] => 1
        i8 | e:; switch i128 -1, label %x [i128 -1, label %a]; a:; br label %x; x:; %r = phi i8 [0, %e], [1, %a] => 1
        i8 | e:; indirectbr ptr blockaddress(@f, %a), [label %x, label %a]; a:; br label %x; x:; %r = phi i8 [0, %e], [1, %a] => 1
        i8 | e:; br i1 false, label %a, label %x; a:; %s = call i64 @llvm.readcyclecounter(); br label %x; x:; %r = add i8 0, 0 => 0
        i64 | %r = call i64 @llvm.readcyclecounter() => not supported: @llvm.readcyclecounter
    ");
}

#[test]
fn an_exception_runs_cleanups_on_its_way_to_a_handler() {
    let text = "
        @g = global i32 0
        @type = external constant ptr
        declare void @throw()
        declare i32 @__gxx_personality_v0(...)
        define void @picky() personality ptr @__gxx_personality_v0 {
            invoke void @throw() to label %done unwind label %pad
            pad: landingpad {ptr, i32} catch ptr @type
            br label %done
            done: ret void
        }
        define void @tidy() personality ptr @__gxx_personality_v0 {
            invoke void @picky() to label %done unwind label %pad
            pad: %e = landingpad {ptr, i32} cleanup
            store i32 7, ptr @g
            resume {ptr, i32} %e
            done: ret void
        }
        define i32 @f() personality ptr @__gxx_personality_v0 {
            invoke void @tidy() to label %done unwind label %pad
            pad: landingpad {ptr, i32} catch ptr null
            %v = load i32, ptr @g
            ret i32 %v
            done: ret i32 0
        }";
    assert_eq!(outcome(text), "7");
}

/// Writes through its argument if it may, and then calls `@back`.
struct Meddler;

impl World for Meddler {
    fn call(&mut self, machine: &mut Machine<'_>, call: &ForeignCall<'_>) -> Run<Value> {
        let Content::Pointer(pointer) = call.args[0].1[0].content else { panic!("a pointer") };
        if machine.may_access(pointer, 4, ModRef::WRITE) {
            machine.store(pointer, 4, &Word::bits(40))?;
        }
        let back = machine.module().find_function("back").unwrap();
        machine.call(self, back, &[call.args[0].1.clone()])
    }
}

#[test]
fn the_world_writes_within_its_promises_and_calls_back() {
    for (attribute, expected) in [("", 42), ("readonly", 3)] {
        let module = module(&format!(
            "declare i32 @unknown(ptr {attribute})
             define i32 @back(ptr %p) {{ %v = load i32, ptr %p %r = add i32 %v, 2 ret i32 %r }}
             define i32 @f() {{ %p = alloca i32 store i32 1, ptr %p %r = call i32 @unknown(ptr %p) ret i32 %r }}"
        ));
        let result = Machine::new(&module, LIMITS).call(&mut Meddler, entry(&module), &[]);
        assert_eq!(result.unwrap()[..], [Word::bits(expected)]);
    }
}

#[test]
fn calls_back_without_end_meet_a_limit() {
    let module = module(
        "declare i32 @unknown(ptr)
         define i32 @back(ptr %p) { %r = call i32 @unknown(ptr %p) ret i32 %r }
         define i32 @f() { %p = alloca i32 %r = call i32 @back(ptr %p) ret i32 %r }",
    );
    let stop = Machine::new(&module, LIMITS).call(&mut Meddler, entry(&module), &[]).unwrap_err();
    assert!(
        matches!(stop.cause, Cause::Limit(optwitness_interpreter::Limit::Callbacks)),
        "{stop:?}"
    );
}

#[test]
fn state_lasts_until_the_reset_and_so_does_a_replacement() {
    let module = module(
        "@n = internal global i32 0
         define weak i32 @step() { ret i32 5 }
         define i32 @f() { %s = call i32 @step() %v = load i32, ptr @n %r = add i32 %v, %s store i32 %r, ptr @n ret i32 %r }",
    );
    let mut machine = Machine::new(&module, LIMITS);
    assert_eq!([describe(&mut machine, &[]), describe(&mut machine, &[])], ["5", "10"]);
    machine.replace(module.find_function("step").unwrap());
    assert_eq!(describe(&mut machine, &[]), "10");
    machine.reset();
    assert_eq!(describe(&mut machine, &[]), "5");
}

#[derive(Default)]
struct Recorder {
    edges: Vec<Option<u32>>,
    compared: Vec<[u64; 2]>,
}

impl World for Recorder {
    fn call(&mut self, machine: &mut Machine<'_>, call: &ForeignCall<'_>) -> Run<Value> {
        Simple::default().call(machine, call)
    }

    fn enter_block(&mut self, _: FuncId, _: BlockId, from: Option<(InstId, u32)>) {
        self.edges.push(from.map(|(_, successor)| successor));
    }

    fn compare(&mut self, _: Place, _: optwitness_interpreter::Lane, left: u64, right: u64) {
        self.compared.push([left, right]);
    }
}

#[test]
fn probes_report_each_edge_and_comparison_once() {
    let module = module(
        "define void @f() {
            e: br label %l
            l: %i = phi i8 [0, %e], [%n, %l] %n = add i8 %i, 1 %c = icmp ult i8 %n, 2 br i1 %c, label %l, label %x
            x: ret void
         }",
    );
    for values in [false, true] {
        let (mut machine, mut world) = (Machine::new(&module, LIMITS), Recorder::default());
        machine.set_probes(Probes { blocks: true, comparisons: true, values });
        machine.call(&mut world, entry(&module), &[]).unwrap();
        assert_eq!(world.edges, [None, Some(0), Some(0), Some(1)]);
        assert_eq!(world.compared, [[1, 2], [2, 2]]);
    }
}

//! Observations in words. Nothing here runs until two of them differ.

use interpreter::math::{EDOM, ERANGE};
use interpreter::{
    Cause, Content, ForeignCall, Lane, LaneKind, Machine, Origin, Place, Pointer, Run, Stream,
    Undefined, Value, Volatile, Word,
};
use ir::{ModRef, Module, Op, TypeId};

use super::callee::name_of;
use super::difference::Party;
use super::trace::{Action, Ending, Event};
use crate::input::Sort;
use crate::input::text::{count, typed};
use crate::pair::interface::{SOURCE, TARGET};
use crate::pair::library::is_known_to_optimizers;
use crate::pair::names::{escape, symbol_of};

/// The sorts of event, as a cause names them.
pub(super) const CALL: &str = "a call";
pub(super) const OUTPUT: &str = "output";
pub(super) const VOLATILE: &str = "a volatile access";
pub(super) const ENDLESS: &str = "never ending";

/// The sort of an ending, and a phrase for it.
pub(super) fn ending(ending: &Ending) -> (&'static str, &'static str) {
    match ending {
        Ending::Returned(_) => ("a return", "returns"),
        Ending::Unwound => ("unwinding", "unwinds"),
        Ending::Exited(_) => ("an exit", "exits"),
        Ending::Aborted => ("an abort", "aborts"),
        Ending::Endless => (ENDLESS, "never ends"),
    }
}

/// The sort of an event of the source, and the event. Of output, `printed` bytes are left out.
pub(super) fn event(
    source: &Machine<'_>,
    event: Option<&Event>,
    printed: usize,
) -> (&'static str, Party) {
    match event {
        Some(Event::Call(call)) => (
            CALL,
            Party::new(format!("calls {}", name_of(source.module(), call.callee)), call.place),
        ),
        Some(Event::Output(event)) => {
            let write = event.writes.iter().rfind(|write| write.0 <= printed);
            (
                OUTPUT,
                Party::new(
                    output(&event.stream, &event.bytes[printed..]),
                    write.and_then(|write| write.1),
                ),
            )
        }
        Some(Event::Volatile(access, _)) => {
            (VOLATILE, Party::new(volatile(source, access), access.place))
        }
        Some(Event::Finish(finish)) => {
            let (sort, text) = ending(&finish.ending);
            (sort, Party::new(text, finish.place))
        }
        None => ("nothing", Party::new("does nothing more", None)),
    }
}

pub(super) fn output(stream: &Stream, bytes: &[u8]) -> String {
    let shown = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    let shown = &shown[..shown.len().min(60)];
    let more = if shown.len() < bytes.len() { "..." } else { "" };
    format!(
        "writes \"{}\"{more} to {}",
        escape(shown),
        match stream {
            Stream::Stdout => "stdout".into(),
            Stream::Stderr => "stderr".into(),
            Stream::File { path, start: 0 } => format!("the file {}", escape(path)),
            Stream::File { path, start } =>
                format!("the file {}, after a seek to {start}", escape(path)),
            Stream::Directory => "the file system".into(),
        }
    )
}

pub(super) fn volatile(machine: &Machine<'_>, access: &Volatile) -> String {
    let lane = Lane { kind: LaneKind::Pointer, width: machine.pointer_width() };
    let (verb, pointer) = (
        if access.access == ModRef::WRITE { "store" } else { "load" },
        std::slice::from_ref(&access.pointer),
    );
    format!(
        "makes a volatile {verb} of {} at {}",
        count(access.size, "byte"),
        machine.describe(lane, pointer)
    )
}

pub(super) fn undefined(module: &Module, undefined: &Undefined) -> String {
    let access = undefined.access.as_ref().map(|access| {
        format!(
            " ({} at offset {} of an object of {})",
            count(access.size, "byte"),
            access.offset,
            access.object.size
        )
    });
    let promise = undefined.promise.and_then(|promise| promise.describe(module));
    let promise = promise.map_or(String::new(), |promise| format!(", which breaks {promise}"));
    format!("is undefined: {}{}{promise}", undefined.rule, access.unwrap_or_default())
}

/// Two values of the source's type `ty`. Of a vector or aggregate, only the part around word `index`.
pub(super) fn values(
    machines: [&Machine<'_>; 2],
    ty: TypeId,
    values: [&[Word]; 2],
    index: usize,
) -> [String; 2] {
    let module = machines[SOURCE].module();
    let lane = Sort::of_type(module, ty).map_or(Lane::int(64), Sort::lane);
    let (number, words) = (index / lane.words(), lane.words());
    [SOURCE, TARGET].map(|side| {
        let text = machines[side].describe(lane, &values[side][number * words..][..words]);
        match values[side].len() > words {
            true if module.ctx.scalar_type(ty) != ty => format!("{text} in lane {number}"),
            true => format!("{text} in word {number}"),
            false => text,
        }
    })
}

pub(super) fn errno(machine: &Machine<'_>, errno: &Word) -> String {
    match errno.content {
        Content::Bits(bits) if bits == EDOM as u64 => format!("{bits} (EDOM)"),
        Content::Bits(bits) if bits == ERANGE as u64 => format!("{bits} (ERANGE)"),
        _ => machine.describe(Lane::int(32), std::slice::from_ref(errno)),
    }
}

/// Blames the library call that set errno last: the source's, or else the target's.
pub(super) fn errno_cause(modules: [&Module; 2], writers: [Option<Place>; 2]) -> String {
    let call = |side: usize| writers[side].and_then(|place| known_callee(modules[side], place));
    match (call(SOURCE), call(TARGET)) {
        (Some(name), _) => format!("lost from {name}"),
        (None, Some(name)) => format!("newly set by {name}"),
        (None, None) => "differs".into(),
    }
}

pub(super) fn object(machine: &Machine<'_>, pointer: Pointer) -> String {
    match machine.object(pointer.object).origin {
        Origin::Variable(id) => format!("@{}", symbol_of(machine.module(), id.into())),
        Origin::Buffer(key) if (key as usize) < super::layout::MOST_BUFFERS => {
            format!("buffer {key}")
        }
        Origin::Stack => "an escaped stack slot".into(),
        Origin::Heap => "an escaped heap object".into(),
        _ => "an object of the world".into(),
    }
}

/// The callee at `place` if it is an intrinsic, without its types, or a library function.
fn known_callee(module: &Module, place: Place) -> Option<String> {
    let callee = module.callee(&module.functions[place.function][place.inst])?;
    let name = escape(module.name_of(callee));
    if name.starts_with("llvm.") {
        let words: Vec<_> = name
            .split('.')
            .take_while(|word| {
                !word.starts_with(['i', 'f', 'p', 'v'])
                    || !word.contains(|c: char| c.is_ascii_digit())
            })
            .collect();
        return Some(words.join("."));
    }
    (module.functions[callee].is_declaration() && is_known_to_optimizers(name.as_bytes()))
        .then_some(name)
}

/// The sort of instruction at `place`, with nothing that is particular to the module.
pub(super) fn operation(module: &Module, place: Option<Place>) -> String {
    let Some(place) = place else { return "an entry".into() };
    known_callee(module, place).unwrap_or_else(|| {
        String::from(match module.functions[place.function][place.inst].op {
            Op::Ret => "a return",
            Op::Br | Op::Switch | Op::IndirectBr => "a branch",
            Op::Unreachable => "`unreachable`",
            Op::Call(_) | Op::Invoke(_) => "a call",
            Op::Load(_) => "a load",
            Op::Store(_) => "a store",
            Op::Binary(_) => "arithmetic",
            _ => "an instruction",
        })
    })
}

/// What the world did in one call of an unknown function.
pub(super) fn deeds(
    machine: &Machine<'_>,
    call: &ForeignCall<'_>,
    actions: &[Action],
    result: &Run<Value>,
) -> String {
    let module = machine.module();
    let mut deeds: Vec<_> = actions
        .iter()
        .map(|action| match action {
            Action::Store { via, offset, value } => format!(
                "stores {} at offset {offset} of {}",
                typed([value]),
                object(machine, via.pointer)
            ),
            Action::Free(via) => format!("frees {}", object(machine, via.pointer)),
            Action::LongJump(via, _) => {
                format!("calls longjmp on {}", object(machine, via.pointer))
            }
            Action::SetErrno(errno) => format!("sets errno to {errno}"),
            Action::CallBack { function, args } => {
                format!("calls back @{}({})", symbol_of(module, (*function).into()), typed(args))
            }
        })
        .collect();
    deeds.push(match result {
        Ok(value) if value.is_empty() => "returns".into(),
        Ok(value) => {
            let lane = Sort::of_type(module, call.result).map_or(Lane::int(64), Sort::lane);
            let lanes: Vec<_> = value
                .chunks_exact(lane.words())
                .take(8)
                .map(|words| machine.describe(lane, words))
                .collect();
            format!("returns {}", lanes.join(", "))
        }
        Err(stop) if matches!(stop.cause, Cause::Unwind) => "throws an exception".into(),
        Err(_) => "never returns".into(),
    });
    format!("{} {}", name_of(module, call.callee), deeds.join(", "))
}

/// What differs when the target's next event is of the sort `actual`, and the source's is `expected`.
pub(super) fn next_event(actual: &str, expected: &str) -> String {
    match actual {
        CALL if actual == expected => {
            "which function is called next, or with how many arguments".into()
        }
        VOLATILE if actual == expected => {
            "the direction, size or type of the next volatile access".into()
        }
        _ => format!("what happens next: {expected} in the source, {actual} in the target"),
    }
}

//! An input in words.

use interpreter::math::{Direction, Format};
use interpreter::{Denormals, Environment};

use crate::input::{Contents, Datum, Fill, Input, Scalar, Sort};

/// A scalar without its type, as LLVM would write it where it can.
pub(crate) fn scalar_text(Scalar { sort, value }: &Scalar) -> String {
    let offset = |offset: i64| if offset == 0 { String::new() } else { format!("{offset:+}") };
    match *value {
        Datum::Undef => "undef".into(),
        Datum::Poison => "poison".into(),
        Datum::Buffer(index, at) => format!("buffer{index}{}", offset(at)),
        Datum::Global(ref name, at) => format!("@{name}{}", offset(at)),
        Datum::Callback(key) => format!("callback{key}"),
        Datum::Stray(index, ref address, at) => {
            let address = scalar_text(&Scalar { sort: *sort, value: (**address).clone() });
            format!("{address}{} (but based on buffer{index})", offset(at))
        }
        Datum::Bits(bits) => match (sort, sort.format()) {
            (_, Some(format)) => float_text(format, bits),
            (Sort::Ptr(_), _) if bits == 0 => "null".into(),
            (Sort::Int(1), _) => (bits != 0).to_string(),
            _ => sort.sign_extend(bits).to_string(),
        },
    }
}

fn float_text(format: Format, bits: u128) -> String {
    let value = format.to_f64(bits);
    match format {
        _ if value.is_finite() && format.from_f64(value) == bits => {
            let text = format!("{value:?}");
            // LLVM wants a point before the exponent.
            if text.contains('.') { text } else { text.replace('e', ".0e") }
        }
        Format::Half => format!("0xH{bits:04X}"),
        Format::BFloat => format!("0xR{bits:04X}"),
        // LLVM writes a float as the double with the same payload, signaling or not.
        Format::Single => {
            format!("0x{:016X}", (bits >> 31 << 63) | (0x7ff << 52) | ((bits & 0x7f_ffff) << 29))
        }
        Format::Double => format!("0x{bits:016X}"),
        Format::X87 => format!("0xK{bits:020X}"),
        Format::Quad => format!("0xL{:032X}", bits.rotate_left(64)),
    }
}

pub(crate) fn typed<'a>(scalars: impl IntoIterator<Item = &'a Scalar>) -> String {
    let texts: Vec<_> = scalars
        .into_iter()
        .map(|scalar| format!("{} {}", scalar.sort.name(), scalar_text(scalar)))
        .collect();
    texts.join(", ")
}

fn contents(contents: &Contents, initial: &str) -> String {
    let cells =
        contents.cells.iter().map(|(offset, scalar)| format!("{} at {offset}", typed([scalar])));
    let fill = match contents.fill {
        Fill::Initial => initial.into(),
        Fill::Noise(seed) => format!("noise (seed {seed})"),
        Fill::Text(seed) => format!("C strings (seed {seed})"),
        Fill::Undef => "undef".into(),
        Fill::Poison => "poison".into(),
    };
    [fill].into_iter().chain(cells).collect::<Vec<_>>().join(", with ")
}

fn environment(environment: Environment) -> impl Iterator<Item = String> {
    let Environment { vscale, rounding, denormal_inputs, denormal_results, .. } = environment;
    let flushes = [denormal_inputs, denormal_results] != [Denormals::Ieee; 2];
    [
        vscale.map(|vscale| format!("vscale is {vscale}")),
        (rounding != Direction::ToNearest)
            .then(|| format!("the rounding mode is {}", rounding.name())),
        environment
            .rounding_after_calls
            .map(|mode| format!("unknown functions set the rounding mode to {}", mode.name())),
        flushes.then(|| {
            format!(
                "the dynamic denormal mode is {},{}",
                denormal_results.name(),
                denormal_inputs.name()
            )
        }),
        environment
            .rewrites
            .then(|| "the target is rewritten as its fast-math flags and !fpmath allow".into()),
    ]
    .into_iter()
    .flatten()
}

pub(crate) fn lines(input: &Input) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, buffer) in input.buffers.iter().enumerate() {
        lines.push(format!(
            "buffer{index} is {}{} of {}",
            if buffer.read_only { "read-only, " } else { "" },
            count(buffer.size, "byte"),
            contents(&buffer.contents, "zeros")
        ));
    }
    for (name, data) in &input.globals {
        lines.push(format!("@{name} holds {}", contents(data, "its initial bytes")));
    }
    if input.relinked {
        lines.push("extern_weak symbols are null, weak aliases are overridden, and externally initialized or llvm.used integers start with their lowest bit flipped".into());
    }
    if input.errno != 0 {
        lines.push(format!("errno is {}", input.errno));
    }
    lines.extend(environment(input.environment));
    lines.extend(input.allocations_fail_after.map(|after| match after {
        0 => "every allocation fails".into(),
        _ => format!("allocations fail after the first {after}"),
    }));
    lines.extend(
        input
            .replaced
            .iter()
            .map(|name| format!("@{name} is an unknown function, not the C library's")),
    );
    lines.extend(input.program.lines());
    let world = &input.world;
    let habits = [
        (world.interposes, "replace the interposable definitions".to_owned()),
        (!world.answers.is_empty(), format!("answer with {}", typed(&world.answers))),
        (world.touches_memory, "use the memory that they can reach".to_owned()),
        (world.calls_back, "call back".to_owned()),
        (world.unwinds, "may unwind".to_owned()),
        (world.frees, "may free their arguments".to_owned()),
        (
            world.picky,
            "are undefined for a null or zero argument, if they only compute a result".to_owned(),
        ),
        (
            world.halts_after.is_some(),
            format!("stop returning after {} calls", world.halts_after.unwrap_or(0)),
        ),
    ];
    lines.extend(
        habits
            .into_iter()
            .filter(|habit| habit.0)
            .map(|habit| format!("unknown functions {}", habit.1)),
    );
    if world.touches_memory && input.calls.len() > 1 {
        lines
            .push("between the calls, the caller writes the same answers to visible memory".into());
    }
    if !input.target_choices.is_empty() {
        lines.push(format!("the target makes the choices {:?}", input.target_choices));
    }
    for call in &input.calls {
        lines.push(if call.program {
            "@main runs as a program".into()
        } else {
            format!("call @{}({})", call.entry, typed(&call.args))
        });
    }
    lines.extend(input.exits.then(|| "the process exits".into()));
    lines
}

pub(crate) fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

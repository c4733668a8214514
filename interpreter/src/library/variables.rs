//! The C library's variables. A module that only declares one sees the value given here.

use ir::{Module, VarId};

use crate::reg::Reg;
use crate::world::Stream;

#[derive(Clone, Copy)]
enum Variable {
    /// A `FILE` is opaque, so a standard one is only an address below all objects.
    Stream(Stream, u64),
    /// All zeros, whatever its type.
    Zero,
}

const VARIABLES: [(&[&str], Variable); 3] = [
    (&["stdout", "__stdoutp"], Variable::Stream(Stream::Stdout, 0xd0)),
    (&["stderr", "__stderrp"], Variable::Stream(Stream::Stderr, 0xe0)),
    // glibc's flag may always be zero, which makes libstdc++ count its references atomically.
    (&["__libc_single_threaded"], Variable::Zero),
];

fn named(name: &[u8]) -> Option<Variable> {
    VARIABLES.iter().find(|row| row.0.iter().any(|own| own.as_bytes() == name)).map(|row| row.1)
}

/// The first word of a declared variable, if it is the library's.
pub(crate) fn variable(module: &Module, id: VarId) -> Option<Reg> {
    match named(module.name_of(id))? {
        Variable::Stream(_, at) => {
            module.ctx.is_pointer(module.variables[id].ty).then_some(Reg::plain(at))
        }
        Variable::Zero => Some(Reg::ZERO),
    }
}

pub(super) fn is_stream_name(name: &str) -> bool {
    matches!(named(name.as_bytes()), Some(Variable::Stream(..)))
}

pub(super) fn stream_at(pointer: Reg) -> Option<Stream> {
    VARIABLES.iter().find_map(|row| match row.1 {
        Variable::Stream(stream, at) if Reg::plain(at) == pointer => Some(stream),
        _ => None,
    })
}

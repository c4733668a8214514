//! The C library's variables. A module that only declares one sees the value given here.

use ir::{Module, VarId};

use super::streams::{STDERR, STDIN, STDOUT};
use crate::reg::Reg;

#[derive(Clone, Copy)]
enum Variable {
    /// A standard output by its descriptor. Unless a run is hosted, its `FILE` is only an address
    /// below all objects.
    Stream(usize, u64),
    /// All zeros, whatever its type.
    Zero,
}

/// The names of each standard stream, by its descriptor.
pub(super) const STANDARD_STREAMS: [&[&str]; 3] =
    [&["stdin", "__stdinp"], &["stdout", "__stdoutp"], &["stderr", "__stderrp"]];

const VARIABLES: [(&[&str], Variable); 4] = [
    (STANDARD_STREAMS[STDIN], Variable::Zero),
    (STANDARD_STREAMS[STDOUT], Variable::Stream(STDOUT, 0xd0)),
    (STANDARD_STREAMS[STDERR], Variable::Stream(STDERR, 0xe0)),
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
    STANDARD_STREAMS.iter().any(|names| names.contains(&name))
}

pub(super) fn stream_at(pointer: Reg) -> Option<usize> {
    VARIABLES.iter().find_map(|row| match row.1 {
        Variable::Stream(stream, at) if Reg::plain(at) == pointer => Some(stream),
        _ => None,
    })
}

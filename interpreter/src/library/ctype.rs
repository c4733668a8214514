//! `<ctype.h>` in the "C" locale, with the tables that glibc's macros index.

use smallvec::smallvec;

use super::constant_object;
use super::stdlib::is_space;
use crate::machine::Machine;
use crate::reg::{Reg, Regs};
use crate::stop::Run;

/// The classes, in the order of their bits.
const CLASSES: [fn(&u8) -> bool; 12] = [
    u8::is_ascii_uppercase,
    u8::is_ascii_lowercase,
    u8::is_ascii_alphabetic,
    u8::is_ascii_digit,
    u8::is_ascii_hexdigit,
    is_space,
    is_printable,
    u8::is_ascii_graphic,
    is_blank,
    u8::is_ascii_control,
    u8::is_ascii_punctuation,
    u8::is_ascii_alphanumeric,
];

pub(super) fn is_printable(byte: &u8) -> bool {
    (b' '..=b'~').contains(byte)
}

pub(super) fn is_blank(byte: &u8) -> bool {
    b" \t".contains(byte)
}

/// A pointer to a pointer to the middle of a table with an entry of `size` bytes for each
/// character, signed or not. `names` are those of the pointer and of the table.
fn table(
    machine: &mut Machine<'_>,
    names: [&'static str; 2],
    size: u64,
    entry: impl Fn(i32) -> u64,
) -> Run<Regs> {
    let word = machine.pointer_size();
    let pointer = constant_object(machine, names[0], word, |machine, pointer| {
        let table = constant_object(machine, names[1], 384 * size, |machine, table| {
            (0..).zip(-128..256).try_for_each(|(index, character)| {
                machine.store_word(table.offset(index * size), size, Reg::plain(entry(character)))
            })
        })?;
        machine.store_word(pointer, word, table.offset(128 * size))
    })?;
    Ok(smallvec![pointer])
}

/// `__ctype_b_loc`. Its entries are big-endian on every target.
pub(super) fn classes(machine: &mut Machine<'_>) -> Run<Regs> {
    let big_endian = machine.memory.big_endian;
    table(machine, ["__ctype_b", "character classes"], 2, |character| {
        let has = |bit: &usize| CLASSES[*bit](&(character as u8));
        let bits: u16 = (0..CLASSES.len()).filter(has).map(|bit| 1 << bit).sum();
        (if big_endian { bits } else { bits.swap_bytes() }).into()
    })
}

/// `__ctype_toupper_loc` and `__ctype_tolower_loc`.
pub(super) fn cases(machine: &mut Machine<'_>, upper: bool) -> Run<Regs> {
    let (names, convert): (_, fn(&u8) -> u8) = match upper {
        true => (["__ctype_toupper", "upper case"], u8::to_ascii_uppercase),
        false => (["__ctype_tolower", "lower case"], u8::to_ascii_lowercase),
    };
    table(machine, names, 4, |character| match character {
        -1 => u32::MAX.into(),
        _ => convert(&(character as u8)).into(),
    })
}

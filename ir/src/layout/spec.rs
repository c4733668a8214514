//! The text of a `target datalayout`, as tables.

use std::sync::Arc;

use super::DataLayout;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Spec {
    pub(super) text: String,
    pub(super) big_endian: bool,
    pub(super) alloca_space: u32,
    pub(super) program_space: u32,
    pub(super) globals_space: u32,
    /// Each sorted by width.
    pub(super) ints: Vec<Alignment>,
    pub(super) floats: Vec<Alignment>,
    pub(super) vectors: Vec<Alignment>,
    pub(super) aggregate: Alignment,
    /// Address space 0 comes first.
    pub(super) pointers: Vec<Pointer>,
}

/// The ABI and preferred alignments, in bytes, of a type with this many bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Alignment {
    pub(super) bits: u64,
    pub(super) abi: u64,
    pub(super) preferred: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pointer {
    pub(super) space: u32,
    pub(super) align: Alignment,
    pub(super) index_bits: u32,
}

impl Default for Spec {
    fn default() -> Self {
        let table = |rows: &[(u64, u64, u64)]| {
            rows.iter().map(|&(bits, abi, preferred)| Alignment { bits, abi, preferred }).collect()
        };
        Self {
            text: String::new(),
            big_endian: false,
            alloca_space: 0,
            program_space: 0,
            globals_space: 0,
            ints: table(&[(1, 1, 1), (8, 1, 1), (16, 2, 2), (32, 4, 4), (64, 4, 8)]),
            floats: table(&[(16, 2, 2), (32, 4, 4), (64, 8, 8), (128, 16, 16)]),
            vectors: table(&[(64, 8, 8), (128, 16, 16)]),
            aggregate: Alignment { bits: 0, abi: 1, preferred: 8 },
            pointers: vec![Pointer {
                space: 0,
                align: Alignment { bits: 64, abi: 8, preferred: 8 },
                index_bits: 64,
            }],
        }
    }
}

impl Spec {
    /// Applies one of the parts between the dashes; `None` if it is malformed.
    fn apply(&mut self, part: &str) -> Option<()> {
        let (head, tail) = part.split_once(':').unwrap_or((part, ""));
        let (letter, size) = head.split_at_checked(1)?;
        let number = |text: &str| text.parse::<u32>().ok().filter(|&value| value < 1 << 24);
        let numbers = || tail.split(':').map(number).collect::<Option<Vec<u32>>>();
        let bytes = |bits: u32| {
            (bits == 0 || bits >= 8 && bits.is_power_of_two()).then_some(u64::from(bits / 8).max(1))
        };
        let alignment = |bits: u32, aligns: &[u32]| {
            let abi = bytes(*aligns.first()?)?;
            let preferred = aligns.get(1).map_or(Some(abi), |&bits| bytes(bits))?;
            Some(Alignment { bits: bits.into(), abi, preferred })
        };
        match letter {
            "e" | "E" if part.len() == 1 => self.big_endian = letter == "E",
            "A" => self.alloca_space = number(size)?,
            "P" => self.program_space = number(size)?,
            "G" => self.globals_space = number(size)?,
            "a" => self.aggregate = alignment(0, &numbers()?)?,
            "i" | "f" | "v" => {
                let row = alignment(number(size).filter(|&bits| bits > 0)?, &numbers()?)?;
                let table = match letter {
                    "i" => &mut self.ints,
                    "f" => &mut self.floats,
                    _ => &mut self.vectors,
                };
                match table.binary_search_by_key(&row.bits, |old| old.bits) {
                    Ok(index) => table[index] = row,
                    Err(index) => table.insert(index, row),
                }
            }
            "p" => {
                let space = size.trim_start_matches(['u', 'e']);
                let space = if space.is_empty() { 0 } else { number(space)? };
                let numbers = numbers()?;
                let bits = *numbers.first().filter(|&&bits| bits > 0)?;
                let index_bits = *numbers.get(3).unwrap_or(&bits);
                let row = Pointer { space, align: alignment(bits, &numbers[1..])?, index_bits };
                (1..=bits).contains(&index_bits).then_some(())?;
                match self.pointers.iter_mut().find(|old| old.space == space) {
                    Some(old) => *old = row,
                    None => self.pointers.push(row),
                }
            }
            // Mangling, native widths, non-integral spaces, stack and function alignment: no size depends on them.
            "m" | "n" | "s" | "S" | "F" => {}
            _ => return None,
        }
        Some(())
    }
}

impl DataLayout {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut spec = Spec { text: text.to_owned(), ..Spec::default() };
        for part in text.split('-').filter(|_| !text.is_empty()) {
            spec.apply(part)
                .ok_or_else(|| format!("`{part}` is not a valid part of a data layout"))?;
        }
        Ok(Self(Arc::new(spec)))
    }
}

//! The data layout: sizes, alignments and byte order.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Context, StructBody, Type, TypeId};

/// A parsed `target datalayout`. The default is LLVM's for a module that has none.
///
/// Sizes are `None` for types that have no fixed size, or one that does not fit in 64 bits. The
/// queries recurse over the type, whose depth the reader limits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DataLayout(Arc<Spec>);

#[derive(Debug, PartialEq, Eq)]
struct Spec {
    text: String,
    big_endian: bool,
    alloca_space: u32,
    program_space: u32,
    globals_space: u32,
    /// Each sorted by width.
    ints: Vec<Alignment>,
    floats: Vec<Alignment>,
    vectors: Vec<Alignment>,
    aggregate: Alignment,
    /// Address space 0 comes first.
    pointers: Vec<Pointer>,
}

/// The ABI and preferred alignments, in bytes, of a type with this many bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Alignment {
    bits: u64,
    abi: u64,
    preferred: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pointer {
    space: u32,
    align: Alignment,
    index_bits: u32,
}

/// What one walk over a type finds out.
#[derive(Clone, Copy)]
struct Shape {
    bits: u64,
    abi: u64,
    preferred: u64,
}

/// The structs that one query has laid out. Without it, a few lines of structs that each hold the
/// one before twice would take forever.
#[derive(Default)]
struct Memo {
    visits: u32,
    shapes: FxHashMap<TypeId, Shape>,
}

impl Memo {
    /// Most queries meet fewer structs than this, and allocate nothing.
    const FREE_VISITS: u32 = 16;

    fn keep(&mut self, ty: TypeId, shape: Shape) -> Shape {
        self.visits += 1;
        if self.visits > Self::FREE_VISITS {
            self.shapes.insert(ty, shape);
        }
        shape
    }
}

impl Shape {
    fn alloc_size(self) -> Option<u64> {
        self.bits.div_ceil(8).checked_next_multiple_of(self.abi)
    }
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

    /// The text that it was parsed from; empty for the default.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn is_big_endian(&self) -> bool {
        self.0.big_endian
    }

    pub fn alloca_address_space(&self) -> u32 {
        self.0.alloca_space
    }

    pub fn program_address_space(&self) -> u32 {
        self.0.program_space
    }

    pub fn globals_address_space(&self) -> u32 {
        self.0.globals_space
    }

    fn pointer(&self, space: u32) -> &Pointer {
        self.0.pointers.iter().find(|pointer| pointer.space == space).unwrap_or(&self.0.pointers[0])
    }

    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).align.bits as u32
    }

    /// The width in which `getelementptr` computes offsets.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_bits
    }

    pub fn size_in_bits(&self, ctx: &Context, ty: TypeId) -> Option<u64> {
        Some(self.shape(ctx, ty, &mut Memo::default())?.bits)
    }

    /// The bytes that a load or store of the type touches.
    pub fn store_size(&self, ctx: &Context, ty: TypeId) -> Option<u64> {
        Some(self.shape(ctx, ty, &mut Memo::default())?.bits.div_ceil(8))
    }

    /// The distance between the elements of an array of the type.
    pub fn alloc_size(&self, ctx: &Context, ty: TypeId) -> Option<u64> {
        self.shape(ctx, ty, &mut Memo::default())?.alloc_size()
    }

    pub fn abi_align(&self, ctx: &Context, ty: TypeId) -> Option<u64> {
        Some(self.shape(ctx, ty, &mut Memo::default())?.abi)
    }

    pub fn preferred_align(&self, ctx: &Context, ty: TypeId) -> Option<u64> {
        Some(self.shape(ctx, ty, &mut Memo::default())?.preferred)
    }

    /// The byte offset of each field of a struct.
    pub fn field_offsets(&self, ctx: &Context, ty: TypeId) -> Option<Vec<u64>> {
        let mut offsets = Vec::new();
        self.place_fields(ctx, ctx.struct_body(ty)?, usize::MAX, &mut Memo::default(), |offset| {
            offsets.push(offset)
        })?;
        Some(offsets)
    }

    pub fn field_offset(&self, ctx: &Context, ty: TypeId, field: usize) -> Option<u64> {
        let body = ctx.struct_body(ty).filter(|body| field < body.fields.len())?;
        let mut last = None;
        self.place_fields(ctx, body, field + 1, &mut Memo::default(), |offset| {
            last = Some(offset)
        })?;
        last
    }

    /// Lays out the first `count` fields; gives where they end and the alignment that they need.
    fn place_fields(
        &self,
        ctx: &Context,
        body: &StructBody,
        count: usize,
        memo: &mut Memo,
        mut place: impl FnMut(u64),
    ) -> Option<(u64, u64)> {
        let (mut end, mut align) = (0u64, 1);
        for &field in body.fields.iter().take(count) {
            let shape = self.shape(ctx, field, memo)?;
            if !body.packed {
                end = end.checked_next_multiple_of(shape.abi)?;
                align = align.max(shape.abi);
            }
            place(end);
            end = end.checked_add(shape.alloc_size()?)?;
        }
        Some((end, align))
    }

    fn shape(&self, ctx: &Context, ty: TypeId, memo: &mut Memo) -> Option<Shape> {
        let spec = &*self.0;
        let listed =
            |bits: u64, row: &Alignment| Shape { bits, abi: row.abi, preferred: row.preferred };
        let exact_or_natural =
            |bits: u64, table: &[Alignment]| match table.iter().find(|row| row.bits == bits) {
                Some(row) => listed(bits, row),
                None => {
                    let natural = bits.div_ceil(8).next_power_of_two();
                    Shape { bits, abi: natural, preferred: natural }
                }
            };
        Some(match ctx[ty] {
            Type::Int(width) => {
                let bits = u64::from(width);
                listed(bits, spec.ints.iter().find(|row| row.bits >= bits).or(spec.ints.last())?)
            }
            Type::Float(kind) => exact_or_natural(kind.bits().into(), &spec.floats),
            Type::Ptr(space) => {
                let row = &self.pointer(space).align;
                listed(row.bits, row)
            }
            Type::Vector { len, element, scalable: false } => exact_or_natural(
                self.shape(ctx, element, memo)?.bits.checked_mul(len.into())?,
                &spec.vectors,
            ),
            Type::Array { len, element } => {
                let element = self.shape(ctx, element, memo)?;
                Shape { bits: element.alloc_size()?.checked_mul(len)?.checked_mul(8)?, ..element }
            }
            _ => {
                if let Some(&known) = memo.shapes.get(&ty) {
                    return Some(known);
                }
                let body = ctx.struct_body(ty)?;
                let (end, align) = self.place_fields(ctx, body, usize::MAX, memo, |_| ())?;
                let shape = Shape {
                    bits: end.checked_next_multiple_of(align)?.checked_mul(8)?,
                    abi: if body.packed { 1 } else { align.max(spec.aggregate.abi) },
                    preferred: align.max(spec.aggregate.preferred),
                };
                memo.keep(ty, shape)
            }
        })
    }
}

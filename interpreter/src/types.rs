//! How values of each type lie in registers and in memory.
//!
//! A value is flat: its scalars, called lanes, follow one another, and each takes as many words
//! as its width needs.

use std::num::NonZeroU16;
use std::rc::Rc;

use ir::{DataLayout, EntityRef, FloatKind, Module, Type, TypeId};

use crate::bits::{word_width, words_for};
use crate::environment::least_vscale;
use crate::limits::{Limit, Limits};
use crate::math::Format;
use crate::stop::{Run, Stop};

/// Whether the pointers of an address space can be held: whole bytes, up to eight.
pub(crate) fn holds_pointers(layout: &DataLayout, space: u32) -> bool {
    let (width, index) = (layout.pointer_bits(space), layout.index_bits(space));
    width.is_multiple_of(8)
        && (8..=layout.pointer_bits(0).min(64)).contains(&width)
        && (8..=width).contains(&index)
}

/// The bits in which every object's address fits. All address spaces share one memory, so that is
/// the narrowest index among those that a GPU has, unless it would leave too little room.
pub(crate) fn address_width(layout: &DataLayout) -> u32 {
    let spaces = (0..16).filter(|&space| holds_pointers(layout, space));
    let widths = spaces.map(|space| (space, layout.index_bits(space)));
    widths
        .filter(|&(space, width)| space == 0 || width >= 32)
        .map(|pair| pair.1)
        .min()
        .unwrap_or(64)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LaneKind {
    Int,
    Float(Format),
    Pointer,
}

/// A scalar within a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    pub kind: LaneKind,
    /// In bits.
    pub width: u32,
}

impl Lane {
    pub(crate) const BOOL: Lane = Lane::int(1);

    pub const fn int(width: u32) -> Lane {
        Lane { kind: LaneKind::Int, width }
    }

    pub const fn float(format: Format) -> Lane {
        Lane { kind: LaneKind::Float(format), width: format.bits() }
    }

    /// The number of words that it takes.
    pub fn words(self) -> usize {
        words_for(self.width)
    }

    /// The width of each of its words.
    pub fn word_widths(self) -> impl Iterator<Item = u32> {
        (0..self.words()).map(move |index| word_width(self.width, index))
    }

    pub(crate) fn format(self) -> Option<Format> {
        if let LaneKind::Float(format) = self.kind { Some(format) } else { None }
    }

    /// The bytes that a store of it writes.
    pub(crate) fn size(self) -> u64 {
        self.width.div_ceil(8).into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `void`, and the types whose values carry nothing: tokens and metadata.
    Empty,
    Scalar,
    Vector,
    Aggregate,
}

/// What execution needs to know about the type of a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub form: Form,
    /// Of a scalar or vector.
    pub lane: Lane,
    /// 1 for a scalar, the length of a vector, else 0.
    pub lanes: u32,
    pub words: u32,
}

impl Shape {
    const EMPTY: Shape = Shape { form: Form::Empty, lane: Lane::BOOL, lanes: 0, words: 0 };

    pub const fn scalar(lane: Lane) -> Shape {
        Shape { form: Form::Scalar, lane, lanes: 1, words: words_for(lane.width) as u32 }
    }

    /// The lane of a scalar that fits one word.
    pub fn single(self) -> Option<Lane> {
        (self.form == Form::Scalar && self.words == 1).then_some(self.lane)
    }
}

/// Why no register can hold a value of some type.
#[derive(Clone, Copy, Debug)]
enum Unfit {
    Limit(Limit),
    Unsupported(&'static str),
}

/// What the data layout says about a type, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub store_size: u64,
    pub alloc_size: u64,
    pub align: u64,
}

#[derive(Clone, Default)]
struct Entry {
    unfit: Option<Unfit>,
    footprint: Option<Footprint>,
    offsets: Option<Rc<[u64]>>,
}

/// Answers for a module's types, each worked out once.
pub(crate) struct Types<'m> {
    module: &'m Module,
    /// The shapes found so far. Every instruction asks, so they lie close together.
    shapes: Vec<Option<Shape>>,
    entries: Vec<Entry>,
    pub vscale: NonZeroU16,
    pub default_vscale: NonZeroU16,
    /// Whether some answer has depended on `vscale`.
    is_scaled: bool,
}

impl<'m> Types<'m> {
    pub fn new(module: &'m Module) -> Types<'m> {
        let count = module.ctx.type_count();
        let (shapes, entries) = (vec![None; count], vec![Entry::default(); count]);
        let vscale = least_vscale(module);
        Types { module, shapes, entries, vscale, default_vscale: vscale, is_scaled: false }
    }

    /// Says whether that makes an answer wrong that was already given.
    pub fn set_vscale(&mut self, vscale: Option<NonZeroU16>) -> bool {
        let old = std::mem::replace(&mut self.vscale, vscale.unwrap_or(self.default_vscale));
        self.is_scaled && old != self.vscale
    }

    fn scaled(&mut self, count: u64) -> u64 {
        self.is_scaled = true;
        count * u64::from(self.vscale.get())
    }

    #[inline(always)]
    pub fn shape(&mut self, ty: TypeId) -> Run<Shape> {
        self.known_shape(ty).map_or_else(|| self.new_shape(ty), Ok)
    }

    #[cold]
    fn new_shape(&mut self, ty: TypeId) -> Run<Shape> {
        self.cached_shape(ty).map_err(|unfit| match unfit {
            Unfit::Limit(limit) => Stop::limit(limit),
            Unfit::Unsupported(what) => Stop::unsupported(what),
        })
    }

    /// The shape, if registers can hold the type.
    #[inline(always)]
    pub fn try_shape(&mut self, ty: TypeId) -> Option<Shape> {
        self.known_shape(ty).or_else(|| self.cached_shape(ty).ok())
    }

    /// The shape, if it was asked for before.
    #[inline]
    pub fn known_shape(&self, ty: TypeId) -> Option<Shape> {
        self.shapes[ty.index()]
    }

    #[inline(never)]
    fn cached_shape(&mut self, ty: TypeId) -> Result<Shape, Unfit> {
        if let Some(known) =
            self.known_shape(ty).map(Ok).or(self.entries[ty.index()].unfit.map(Err))
        {
            return known;
        }
        let shape = self.work_out_shape(ty);
        (self.shapes[ty.index()], self.entries[ty.index()].unfit) = (shape.ok(), shape.err());
        shape
    }

    fn work_out_shape(&mut self, ty: TypeId) -> Result<Shape, Unfit> {
        let module = self.module;
        let scalar = |lane: Lane| Ok(Shape::scalar(lane));
        let bounded = |words: u64| match u32::try_from(words) {
            Ok(words @ ..=Limits::VALUE_WORDS) => Ok(words),
            _ => Err(Unfit::Limit(Limit::ValueSize)),
        };
        let aggregate = |words| Shape { form: Form::Aggregate, words, ..Shape::EMPTY };
        match module.ctx[ty] {
            Type::Void | Type::Token | Type::Metadata | Type::Label => Ok(Shape::EMPTY),
            Type::Int(width @ ..=Limits::INTEGER_WIDTH) => scalar(Lane::int(width)),
            Type::Int(_) => Err(Unfit::Limit(Limit::IntegerWidth)),
            Type::Float(kind) => {
                scalar(Lane::float(format_of(kind).ok_or(Unfit::Unsupported("ppc_fp128"))?))
            }
            Type::Ptr(space) => {
                let (layout, width) = (&module.layout, module.layout.pointer_bits(space));
                let is_held = [0, space].iter().all(|&space| holds_pointers(layout, space));
                // Without this, there may be addresses that the space's pointers cannot hold.
                let reaches_all =
                    || space == 0 || layout.index_bits(space) >= address_width(layout);
                if !is_held || !reaches_all() {
                    return Err(Unfit::Unsupported("pointers of an unusual size"));
                }
                scalar(Lane { kind: LaneKind::Pointer, width })
            }
            Type::Vector { len, element, scalable } => {
                let element = self.cached_shape(element)?;
                let len = if scalable { self.scaled(len.into()) } else { len.into() };
                let words = bounded(len * u64::from(element.words))?;
                Ok(Shape { form: Form::Vector, lane: element.lane, lanes: len as u32, words })
            }
            Type::Array { len, element } => {
                // Counting empty elements as a word bounds the time that a walk over them takes.
                let each = self.cached_shape(element)?.words;
                bounded(len.saturating_mul(each.max(1).into()))?;
                Ok(aggregate(len as u32 * each))
            }
            Type::Struct(_) | Type::Named { .. } => {
                let body = module.ctx.struct_body(ty).ok_or(Unfit::Unsupported("opaque types"))?;
                let mut words = 0;
                for &field in body.fields.iter() {
                    words += u64::from(self.cached_shape(field)?.words);
                }
                Ok(aggregate(bounded(words)?))
            }
            Type::Function(_) | Type::Other(_) => Err(Unfit::Unsupported("target-specific types")),
        }
    }

    #[inline]
    pub fn footprint(&mut self, ty: TypeId) -> Run<Footprint> {
        match self.entries[ty.index()].footprint {
            Some(footprint) => Ok(footprint),
            None => self.work_out_footprint(ty),
        }
    }

    fn work_out_footprint(&mut self, ty: TypeId) -> Run<Footprint> {
        let Module { ctx, layout, .. } = self.module;
        let footprint = match (layout.store_size(ctx, ty), layout.abi_align(ctx, ty)) {
            (Some(store_size), Some(align)) => {
                Footprint { store_size, alloc_size: store_size.next_multiple_of(align), align }
            }
            _ => self.scalable_footprint(ty)?,
        };
        Ok(*self.entries[ty.index()].footprint.insert(footprint))
    }

    /// A scalable vector is `vscale` times its least size. An aggregate of them has one type of member.
    fn scalable_footprint(&mut self, ty: TypeId) -> Run<Footprint> {
        let (ctx, unsized_type) =
            (&self.module.ctx, || Stop::unsupported("a type without a fixed size"));
        if let Some((len, true)) = ctx.lanes(ty) {
            let least = (u64::from(len) * u64::from(self.shape(ty)?.lane.width)).div_ceil(8);
            let align = least.next_power_of_two();
            return Ok(Footprint {
                store_size: self.scaled(least),
                alloc_size: self.scaled(align),
                align,
            });
        }
        let (Some(count), [member, rest @ ..]) = (ctx.element_count(ty), ctx.members(ty)) else {
            return Err(unsized_type());
        };
        let each = self.footprint(*member)?;
        let size = each
            .alloc_size
            .checked_mul(count)
            .filter(|&size| size < 1 << 61 && rest.iter().all(|other| other == member));
        size.map(|size| Footprint { store_size: size, alloc_size: size, ..each })
            .ok_or_else(unsized_type)
    }

    /// The byte offset of a struct's field or an array's element.
    pub fn offset_of(&mut self, ty: TypeId, index: u64) -> Run<u64> {
        let Module { ctx, layout, .. } = self.module;
        if let Type::Array { element, .. } = ctx[ty] {
            return Ok(self.footprint(element)?.alloc_size.wrapping_mul(index));
        }
        let offsets = &mut self.entries[ty.index()].offsets;
        if offsets.is_none() {
            *offsets = layout.field_offsets(ctx, ty).map(Rc::from);
        }
        match offsets.as_ref().and_then(|offsets| offsets.get(index as usize)) {
            Some(&offset) => Ok(offset),
            None => {
                Ok(self.footprint(ty)?.alloc_size / ctx.members(ty).len().max(1) as u64 * index)
            }
        }
    }

    /// The first word of the member of an aggregate that `indices` lead to.
    pub fn first_word_of(&mut self, mut ty: TypeId, indices: &[u32]) -> Run<u32> {
        let ctx = &self.module.ctx;
        let mut first = 0;
        for &index in indices {
            let member = ctx.element_type(ty, index.into()).expect("verified indices");
            match ctx.struct_body(ty) {
                Some(body) => {
                    for &field in &body.fields[..index as usize] {
                        first += self.shape(field)?.words;
                    }
                }
                None => first += index * self.shape(member)?.words,
            }
            ty = member;
        }
        Ok(first)
    }

    /// Calls `visit` on each lane of the type, in order.
    pub fn each_lane(&mut self, ty: TypeId, visit: &mut impl FnMut(Lane)) -> Run<()> {
        let ctx = &self.module.ctx;
        let shape = self.shape(ty)?;
        (0..shape.lanes).for_each(|_| visit(shape.lane));
        if shape.form == Form::Aggregate && shape.words > 0 {
            for index in 0..ctx.element_count(ty).unwrap_or(0) {
                self.each_lane(ctx.element_type(ty, index).expect("an aggregate"), visit)?;
            }
        }
        Ok(())
    }
}

fn format_of(kind: FloatKind) -> Option<Format> {
    Some(match kind {
        FloatKind::Half => Format::Half,
        FloatKind::BFloat => Format::BFloat,
        FloatKind::Float => Format::Single,
        FloatKind::Double => Format::Double,
        FloatKind::X86Fp80 => Format::X87,
        FloatKind::Fp128 => Format::Quad,
        FloatKind::PpcFp128 => return None,
    })
}

//! Memory that LLVM did not allocate, which a program reaches through an integer address.
//!
//! The world has such memory from the end of the null page up to the module's own objects, and
//! devices that take volatile accesses at any other address. It starts with the same bytes in
//! every run. A pointer to it has no provenance, so its pages are found when they are accessed.

use std::collections::BTreeMap;

use ir::{CastOp, ConstId, Constant, EntityRef, Module, Op};

use super::{Fill, Memory, NOWHERE};
use crate::machine::Machine;
use crate::object::Origin;
use crate::reg::{Kind, Reg};
use crate::stop::{Run, Stop};
use crate::value::ObjectId;

const PAGE: u64 = 4096;

#[derive(Default)]
pub(crate) struct Outside {
    /// The slot of each page that the run has accessed, by its address.
    pages: BTreeMap<u64, u32>,
    /// Whether the run has made a pointer from an integer that is no object's address.
    has_cast: bool,
    /// Whether it has made an access that is not volatile.
    pub is_in_use: bool,
}

impl Memory {
    pub fn is_outside(&self, address: u64) -> bool {
        (PAGE..self.regions()[0]).contains(&address)
    }
}

fn has_constant_address(module: &Module) -> bool {
    let ctx = &module.ctx;
    (0..ctx.const_count()).any(|index| {
        matches!(&ctx[ConstId::new(index)].kind, Constant::Expr(expr)
            if expr.op == Op::Cast(CastOp::IntToPtr)
                && ctx.as_u64(expr.operands[0]).is_some_and(|address| address >= PAGE))
    })
}

impl Machine<'_> {
    /// The addresses of the pages of outside memory that the run has written to.
    pub fn written_outside_pages(&self) -> impl Iterator<Item = u64> {
        let is_written = |slot: u32| self.memory.objects[slot as usize].written_at != NOWHERE;
        let pages = self.memory.outside.pages.iter();
        pages.filter(move |page| is_written(*page.1)).map(|page| *page.0)
    }

    /// The page of outside memory that starts at `address`.
    pub fn outside_page(&mut self, address: u64) -> Run<ObjectId> {
        if let Some(&slot) = self.memory.outside.pages.get(&address) {
            return Ok(ObjectId(slot));
        }
        let slot =
            self.memory.allocate(Origin::Outside, PAGE, 1, Fill::Zero, NOWHERE)?.tag.payload();
        let page = &mut self.memory.objects[slot as usize];
        // It was there before any call.
        (page.base, page.align, page.birth, page.fixed) = (address, PAGE, 1, true);
        page.recycled = false;
        page.admit();
        for (word, at) in page.data.as_chunks_mut().0.iter_mut().zip(address / 8..) {
            let mixed = at.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            *word = (mixed ^ mixed >> 29).to_le_bytes();
        }
        self.memory.outside.pages.insert(address, slot);
        self.stop_watching();
        Ok(ObjectId(slot))
    }

    /// Notes the result of an `inttoptr`.
    pub(super) fn note_integer_address(&mut self, pointer: Reg) {
        self.memory.outside.has_cast |= pointer.kind() == Kind::Plain && pointer.bits >= PAGE;
    }

    /// Whether a pointer without provenance may be an address that the program chose. Any other
    /// comes from the world, which has nothing there, or from null.
    pub(crate) fn may_be_integer_address(&self, pointer: Reg) -> bool {
        pointer.kind() == Kind::Plain
            && pointer.bits >= PAGE
            && (self.memory.outside.has_cast
                || *self.has_constant_address.get_or_init(|| has_constant_address(self.module)))
    }

    /// The page and offset of `size` bytes at a pointer that is based on no object.
    #[cold]
    pub(super) fn find_outside(&mut self, pointer: Reg, size: u64) -> Run<(u32, u64)> {
        let (address, is_plain) = (pointer.bits, pointer.kind() == Kind::Plain);
        let is_volatile = is_plain && self.executes_volatile();
        let is_device = is_volatile && address >= PAGE && self.memory.exposed_at(address).is_none();
        let exists = is_device || is_plain && self.memory.is_outside(address);
        if exists && self.constants.open_world {
            if size > PAGE - address % PAGE {
                return Err(Stop::unsupported("an access across pages at an integer address"));
            } else if self.promises.has_unbound_param() {
                return Err(Stop::unsupported(
                    "promises about a parameter that is an integer address",
                ));
            }
            self.memory.outside.is_in_use |= !is_volatile;
            return Ok((self.outside_page(address - address % PAGE)?.0, address % PAGE));
        }
        Err(match address {
            _ if is_volatile => {
                Stop::unsupported("a volatile access to an address outside every object")
            }
            0 if self.null_is_valid() => {
                Stop::unsupported("an access to address 0 where that is valid")
            }
            0 => Stop::undefined("an access through a null pointer"),
            _ if exists
                || self.may_be_integer_address(pointer)
                || is_plain && address < PAGE && self.null_is_valid() =>
            {
                Stop::unsupported("an access to an integer address outside every object")
            }
            _ => Stop::undefined("an access through a pointer that is based on no object"),
        })
    }
}

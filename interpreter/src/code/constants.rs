//! Constants, and the objects of the module's globals.
//!
//! A function's object has the slot of its index, and the variables follow. A variable gets its
//! bytes when it is first accessed, so one that is huge or unsupported harms only runs that use it.

use std::ops::Range;

use ir::{
    BlockId, ConstExpr, ConstId, Constant, EntityRef, FuncId, GlobalId, Module, Op, TypeId, VarId,
    Variable,
};
use smallvec::smallvec;

use crate::library;
use crate::limits::Limit;
use crate::machine::{Machine, Operand, Operands};
use crate::memory::{Memory, State};
use crate::object::Origin;
use crate::reg::{Reg, Regs, Tag, copy_of, one};
use crate::stop::{Run, Stop};

/// How deep aliases and constant expressions may refer to one another.
const MOST_NESTING: u32 = 400;

pub(crate) struct Constants {
    /// By constant: its words in `words`, if they are there.
    known: Vec<Range<u32>>,
    words: Vec<Reg>,
    first_variable: u32,
    errno: u32,
    /// The blocks whose address is taken, sorted. Their slots follow errno's.
    blocks: Vec<(FuncId, BlockId)>,
    nesting: u32,
    /// Whether variables that are only declared hold what the world put there.
    pub open_world: bool,
}

/// Constants with more words than this are worked out at each use.
const MOST_CACHED_WORDS: usize = 64;

impl Constants {
    pub fn new(module: &Module, memory: &mut Memory) -> Constants {
        let (functions, variables) = (module.functions.id_limit(), module.variables.id_limit());
        memory.objects.reserve(functions + variables + 16);
        for id in (0..functions).map(FuncId::new) {
            let align = module.functions.get(id).and_then(|function| function.symbol.align);
            memory.add_permanent(Origin::Function(id), 0, align.unwrap_or(1), true);
        }
        for id in (0..variables).map(VarId::new) {
            let variable = module.variables.get(id);
            let (size, align) = variable.map_or((0, 1), |variable| footprint(module, variable));
            memory.add_permanent(
                Origin::Variable(id),
                size,
                align,
                variable.is_some_and(|v| v.constant),
            );
        }
        let errno = memory.add_permanent(Origin::Errno, 4, 4, false);
        let mut blocks: Vec<_> = (0..module.ctx.const_count())
            .filter_map(|index| match module.ctx[ConstId::new(index)].kind {
                Constant::BlockAddress(function, block) => Some((function, block)),
                _ => None,
            })
            .collect();
        blocks.sort_unstable();
        blocks.dedup();
        for &(function, block) in &blocks {
            memory.add_permanent(Origin::Block(function, block), 0, 1, true);
        }

        // What other modules can see comes first, so that it lies alike in a source and its target.
        let constants = Constants {
            known: vec![0..0; module.ctx.const_count()],
            words: Vec::with_capacity(64),
            first_variable: functions as u32,
            errno,
            blocks,
            nesting: 0,
            open_world: true,
        };
        memory.place_permanent(errno);
        for local in [false, true] {
            for global in
                module.globals().filter(|&global| module.symbol(global).linkage.is_local() == local)
            {
                constants.slot(global).into_iter().for_each(|slot| memory.place_permanent(slot));
            }
        }
        (errno + 1..=errno + constants.blocks.len() as u32)
            .for_each(|slot| memory.place_permanent(slot));
        constants
    }

    fn slot(&self, global: GlobalId) -> Option<u32> {
        match global {
            GlobalId::Function(id) => Some(id.index() as u32),
            GlobalId::Variable(id) => Some(self.first_variable + id.index() as u32),
            GlobalId::Alias(_) => None,
        }
    }
}

/// A variable's size, and the alignment that LLVM takes it to have.
fn footprint(module: &Module, variable: &Variable) -> (u64, u64) {
    let Module { ctx, layout, .. } = module;
    let unknown = if variable.init.is_some() { u64::MAX } else { 0 };
    let size = layout.alloc_size(ctx, variable.ty).unwrap_or(unknown);
    let align = variable.symbol.align.or_else(|| match variable.init {
        Some(_) => layout
            .preferred_align(ctx, variable.ty)
            .map(|align| align.max(if size > 16 { 16 } else { 1 })),
        None => layout.abi_align(ctx, variable.ty),
    });
    (size, align.unwrap_or(1))
}

impl Machine<'_> {
    pub(crate) fn errno_pointer(&self) -> Reg {
        self.memory.pointer_to(self.constants.errno)
    }

    /// The word of a constant that has just one, unless that has yet to be worked out.
    #[inline(always)]
    pub(crate) fn known_word(&self, id: ConstId) -> Option<Reg> {
        let Range { start, end } = self.constants.known[id.index()];
        if start + 1 == end {
            return Some(self.constants.words[start as usize]);
        }
        let data = &self.module.ctx[id];
        let (Constant::Int(bits) | Constant::Float(bits)) = data.kind else { return None };
        self.types.known_shape(data.ty)?.single().map(|_| Reg::plain(bits as u64))
    }

    pub(crate) fn constant(&mut self, id: ConstId) -> Run<Regs> {
        let Range { start, end } = self.constants.known[id.index()];
        if start < end {
            return Ok(copy_of(&self.constants.words[start as usize..end as usize]));
        }
        let data = &self.module.ctx[id];
        if let (Constant::Int(bits) | Constant::Float(bits), Some(_)) =
            (&data.kind, self.types.shape(data.ty)?.single())
        {
            return Ok(one(Reg::plain(*bits as u64)));
        }
        self.work_out_constant(id)
    }

    fn work_out_constant(&mut self, id: ConstId) -> Run<Regs> {
        if self.constants.nesting == MOST_NESTING {
            return Err(Stop::unsupported("a constant that is nested this deeply"));
        }
        self.constants.nesting += 1;
        let words = self.evaluate_constant(id);
        self.constants.nesting -= 1;
        let Constants { known, words: cache, .. } = &mut self.constants;
        if let Some(words) = words.as_ref().ok().filter(|words| words.len() <= MOST_CACHED_WORDS) {
            known[id.index()] = cache.len() as u32..(cache.len() + words.len()) as u32;
            cache.extend_from_slice(words);
        }
        words
    }

    fn evaluate_constant(&mut self, id: ConstId) -> Run<Regs> {
        let module = self.module;
        let data = &module.ctx[id];
        let shape = self.types.shape(data.ty)?;
        let count = shape.words as usize;
        let number = |digits: &mut dyn Iterator<Item = u64>| {
            digits.chain(std::iter::repeat(0)).take(count).map(Reg::plain).collect()
        };
        Ok(match &data.kind {
            _ if count == 0 => Regs::new(),
            &(Constant::Int(bits) | Constant::Float(bits)) => {
                number(&mut [bits as u64, (bits >> 64) as u64].into_iter())
            }
            Constant::WideInt(value) => number(&mut value.iter_u64_digits()),
            Constant::Bytes(bytes) => number(&mut bytes.iter().map(|&byte| byte.into())),
            Constant::Zero => smallvec![Reg::ZERO; count],
            Constant::Undef => smallvec![Reg::UNDEF; count],
            Constant::Poison => smallvec![Reg::POISON; count],
            Constant::Aggregate(members) => {
                let mut words = Regs::with_capacity(count);
                for &member in members.iter() {
                    match self.known_word(member) {
                        Some(word) => words.push(word),
                        None => words.extend_from_slice(&self.constant(member)?),
                    }
                }
                words
            }
            &Constant::Splat(lane) => {
                self.constant(lane)?.iter().copied().cycle().take(count).collect()
            }
            &Constant::Global(global) => one(self.address_of_global(global)?),
            &Constant::BlockAddress(function, block) => {
                let index = self
                    .constants
                    .blocks
                    .binary_search(&(function, block))
                    .expect("all were collected");
                smallvec![self.memory.pointer_to(self.constants.errno + 1 + index as u32)]
            }
            Constant::Expr(expr) if let Some(pointer) = self.byte_of_global(expr) => one(pointer),
            Constant::Expr(expr) => {
                let mut operands = Operands::new();
                for &operand in &expr.operands {
                    let ty = module.ctx[operand].ty;
                    operands.push(Operand {
                        ty,
                        shape: self.types.shape(ty)?,
                        words: self.constant(operand)?,
                    });
                }
                self.evaluate(&expr.op, expr.flags, data.ty, &operands)?
            }
            Constant::Wrapped { keyword, operands } if module.ctx[*keyword] != "ptrauth" => {
                self.constant(operands[0])?
            }
            Constant::Wrapped { .. } => return Err(Stop::unsupported("pointer authentication")),
            Constant::Asm(_) => return Err(Stop::unsupported("inline assembly")),
            Constant::Metadata(_) => Regs::new(),
        })
    }

    /// The commonest expression: an address within a variable, which keeps to any flags.
    fn byte_of_global(&self, expr: &ConstExpr) -> Option<Reg> {
        let ctx = &self.module.ctx;
        let (Op::Gep { source: TypeId::I8, .. }, &[base, offset]) = (&expr.op, &expr.operands[..])
        else {
            return None;
        };
        let slot = self.constants.slot(ctx.as_global(base)?)?;
        let (object, offset) = (&self.memory.objects[slot as usize], ctx.as_signed(offset)?);
        let offset = u64::try_from(offset).ok().filter(|&offset| offset <= object.size)?;
        (object.base != 0).then(|| self.memory.pointer_to(slot).offset(offset))
    }

    pub(crate) fn address_of_global(&mut self, global: GlobalId) -> Run<Reg> {
        match (global, self.constants.slot(global)) {
            (GlobalId::Alias(id), _) if self.module.aliases[id].ifunc => {
                Err(Stop::unsupported("ifunc"))
            }
            (GlobalId::Alias(id), _) => Ok(self.constant(self.module.aliases[id].target)?[0]),
            (_, Some(slot)) if self.memory.objects[slot as usize].base != 0 => {
                Ok(self.memory.pointer_to(slot))
            }
            _ => Err(Stop::limit(Limit::Addresses)),
        }
    }

    /// Gives a permanent object its initial contents, unless it has them.
    #[inline]
    pub(crate) fn materialize(&mut self, slot: u32) -> Run<()> {
        match self.memory.objects[slot as usize].state {
            State::Pending => self.initialize(slot),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn initialize(&mut self, slot: u32) -> Run<()> {
        let origin = self.memory.objects[slot as usize].origin;
        let variable = if let Origin::Variable(id) = origin { Some(id) } else { None };
        let init = variable.and_then(|id| self.module.variables[id].init);
        let declared = variable.filter(|_| init.is_none());
        let known = declared.and_then(|id| library::variable(self.module, id));
        if let Some(id) = declared.filter(|_| known.is_none() && !self.constants.open_world) {
            return Err(Stop::unsupported(format!(
                "@{} is only declared",
                self.module.name_of(id)
            )));
        }
        self.memory.bring_to_life(slot)?;
        if let Some(init) = init {
            self.write_constant(slot, 0, init).inspect_err(|_| self.memory.put_back(slot))?;
        } else if let Some(word) = known.filter(|&word| word != Reg::ZERO) {
            self.memory.write_word(&self.shadow, slot, 0, self.pointer_size() as usize, word);
        }
        self.memory.seal(slot, init.is_none_or(|init| self.module.ctx.is_zero(init)));
        Ok(())
    }

    /// Writes over zeros.
    fn write_constant(&mut self, slot: u32, at: usize, id: ConstId) -> Run<()> {
        let data = &self.module.ctx[id];
        let size = self.types.footprint(data.ty)?.store_size as usize;
        let is_vector = matches!(self.module.ctx[data.ty], ir::Type::Vector { .. });
        match &data.kind {
            Constant::Zero => {}
            Constant::Undef => self.memory.fill(slot, at, size, 0, Tag::UNDEF_BYTE),
            Constant::Poison => self.memory.fill(slot, at, size, 0, Tag::POISON),
            Constant::Bytes(bytes) => {
                self.memory.objects[slot as usize].data[at..at + size].copy_from_slice(bytes)
            }
            Constant::Aggregate(members) if !is_vector => {
                for (index, &member) in members.iter().enumerate() {
                    let offset = self.types.offset_of(data.ty, index as u64)? as usize;
                    self.write_constant(slot, at + offset, member)?;
                }
            }
            _ => {
                let words = self.constant(id)?;
                self.write_value(slot, at, data.ty, &words)?;
            }
        }
        Ok(())
    }
}

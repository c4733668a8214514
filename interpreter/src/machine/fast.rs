//! The inner loop: executes ops for as long as their shortcuts apply.
//!
//! An op either does all that its instruction does or changes nothing, in which case the loop
//! ends with the `pc` still at it.

use ir::{EntityRef, FuncId};

use super::{Frame, Machine};
use crate::code::{Binary, Code, FloatArithmetic, Op, SIGNED_WRAP, Slot, Span, UNSIGNED_WRAP};
use crate::math::Format;
use crate::memory::{Fill, Memory};
use crate::object::Origin;
use crate::reg::{Reg, Tag};
use crate::stop::Place;
use crate::types::Lane;
use crate::world::World;

impl Machine<'_> {
    /// Runs until an instruction needs the general path, or the slice of fuel is used up.
    /// Without `PROBED`, the world is told nothing.
    pub(super) fn run_shortcuts<const PROBED: bool>(&mut self, world: &mut dyn World) {
        let Machine { module, code, memory, frames, regs: all_regs, probes, limits, .. } = self;
        let (code, probes): (&Code, _) = (code, *probes);
        let (ops, edges) = (&code.ops[..], &code.edges[..]);
        let all_regs = &mut all_regs[..];
        let mut pc = self.pc as usize;
        let mut fuel = self.fuel.slice;
        let mut regs = &mut all_regs[frames.last().map_or(0, |frame| frame.base as usize)..];

        'run: loop {
            macro_rules! must {
                ($option:expr) => {
                    match $option {
                        Some(value) => value,
                        None => {
                            std::hint::cold_path();
                            break 'run;
                        }
                    }
                };
            }
            macro_rules! require {
                ($condition:expr) => {
                    must!($condition.then_some(()))
                };
            }
            macro_rules! plain {
                ($slot:expr) => {{
                    let word = regs[$slot as usize];
                    require!(word.tag.is_plain());
                    word.bits
                }};
            }
            macro_rules! binary {
                ($slots:expr, |$left:ident, $right:ident| $result:expr) => {{
                    let (left, right) = (regs[$slots.left as usize], regs[$slots.right as usize]);
                    require!(left.tag.both_plain(right.tag));
                    let ($left, $right) = (left.bits, right.bits);
                    regs[$slots.to as usize] = Reg::plain(must!($result));
                }};
            }
            macro_rules! seen {
                ($lane:expr, $left:expr, $right:expr) => {
                    if PROBED && probes.comparisons {
                        let site = &code.sites[pc];
                        let place = Place { function: site.function, inst: site.inst };
                        world.compare(place, $lane, $left, $right);
                    }
                };
            }
            // Two addresses in one object compare as numbers do.
            macro_rules! compare {
                ($slots:expr, $negate:expr, $unused:expr, $holds:expr, $otherwise:expr) => {{
                    let Binary { to, left, right } = $slots;
                    let (left, right) = (regs[left as usize], regs[right as usize]);
                    let holds: bool = if left.tag.both_plain(right.tag) {
                        seen!(Lane::int(64 - u32::from($unused)), left.bits, right.bits);
                        must!($holds(left.bits, right.bits))
                    } else if left.tag == right.tag && left.tag.is_simple() {
                        require!(both_in_bounds(memory, left, right));
                        must!($holds(left.bits, right.bits))
                    } else {
                        must!($otherwise(memory, left, right))
                    };
                    regs[to as usize] = Reg::plain((holds != $negate).into());
                    holds != $negate
                }};
            }
            macro_rules! follow {
                ($edge:expr) => {{
                    let index = $edge as usize;
                    let edge = &edges[index];
                    if edge.moves.start != edge.moves.end {
                        for &(to, from) in edge.moves.of(&code.moves) {
                            regs[to as usize] = regs[from as usize];
                        }
                    }
                    if PROBED && probes.blocks {
                        let site = &code.edge_sites[index];
                        let from = Some((site.terminator, site.successor));
                        world.enter_block(site.function, site.block, from);
                    }
                    pc = edge.target as usize;
                    fuel -= i64::from(edge.cost);
                    require!((fuel >= 0));
                    continue 'run;
                }};
            }
            // Two copies of the jump, so that the host predicts each way by itself.
            macro_rules! branch {
                ($taken:expr, $edge:expr) => {
                    if $taken { follow!($edge) } else { follow!($edge + 1) }
                };
            }
            macro_rules! call {
                ($function:expr, $key:expr, $to:expr, $args:expr) => {{
                    let function: usize = $function;
                    let body = must!(code.bodies.get(function));
                    let caller = must!(frames.last());
                    let (base, size) = (caller.top, body.frame_size as usize);
                    require!((body.key == $key && frames.len() < limits.call_depth as usize));
                    let (old, new) = regs.split_at_mut((base - caller.base) as usize);
                    require!(pass(code, $args, old, must!(new.get_mut(..size)), body.constants));
                    frames.push(Frame {
                        function: function as u32,
                        base,
                        top: base + body.frame_size,
                        caller_pc: pc as u32,
                        result: $to,
                        stack_objects: memory.stack.len() as u32,
                        scoped: false,
                        native: false,
                    });
                    regs = &mut all_regs[base as usize..];
                    if PROBED && probes.blocks {
                        let function = FuncId::new(function);
                        world.enter_block(function, module.functions[function].layout[0], None);
                    }
                    pc = body.entry as usize;
                    fuel -= i64::from(body.cost);
                    require!((fuel >= 0));
                    continue 'run;
                }};
            }
            macro_rules! leave {
                () => {{
                    let [.., caller, frame] = frames[..] else { break 'run };
                    require!((!frame.scoped));
                    memory.release_stack(frame.stack_objects as usize, pc as u32);
                    frames.pop();
                    regs = &mut all_regs[caller.base as usize..];
                    pc = frame.caller_pc as usize;
                    frame.result
                }};
            }
            macro_rules! load {
                ($size:literal, $to:expr, $pointer:expr, $misaligned:expr, $is_pointer:expr) => {{
                    let pointer = regs[$pointer as usize];
                    regs[$to as usize] =
                        must!(load::<$size>(memory, pointer, $misaligned, $is_pointer));
                }};
            }
            macro_rules! store {
                ($size:literal, $from:expr, $pointer:expr, $misaligned:expr) => {{
                    let (word, pointer) = (regs[$from as usize], regs[$pointer as usize]);
                    must!(store::<$size>(memory, pointer, $misaligned, word, pc as u32))
                }};
            }

            match ops[pc] {
                Op::General => break,
                Op::Move { to, from } => regs[to as usize] = regs[from as usize],
                Op::Freeze { to, from } => {
                    require!(regs[from as usize].tag.is_simple());
                    regs[to as usize] = regs[from as usize];
                }
                Op::Select { to, condition, then, otherwise } => {
                    let from = if plain!(condition) != 0 { then } else { otherwise };
                    regs[to as usize] = regs[from as usize];
                }

                Op::Add32 { slots, forbid } => binary!(slots, |a, b| add(a, b, 32, forbid)),
                Op::Add64 { slots, forbid } => binary!(slots, |a, b| add(a, b, 0, forbid)),
                Op::Add { slots, forbid, unused } => {
                    binary!(slots, |a, b| add(a, b, unused, forbid))
                }
                Op::Sub32 { slots, forbid } => binary!(slots, |a, b| sub(a, b, 32, forbid)),
                Op::Sub { slots, forbid, unused } => {
                    binary!(slots, |a, b| sub(a, b, unused, forbid))
                }
                Op::Mul { slots, forbid, unused } => {
                    binary!(slots, |a, b| mul(a, b, unused, forbid))
                }
                Op::Shl { slots, forbid, unused } => {
                    binary!(slots, |a, b| shl(a, b, unused, forbid))
                }
                Op::LShr { slots, exact, unused } => {
                    binary!(slots, |a, b| may_shift(a, b, unused, exact).then(|| a >> b));
                }
                Op::AShr { slots, exact, unused } => binary!(slots, |a, b| {
                    may_shift(a, b, unused, exact).then(|| (top(a, unused) >> b) as u64 >> unused)
                }),
                Op::UDiv { slots, remainder } => {
                    binary!(slots, |a, b| if remainder {
                        a.checked_rem(b)
                    } else {
                        a.checked_div(b)
                    });
                }
                Op::SDiv { slots, remainder, unused } => {
                    binary!(slots, |a, b| signed_division(a, b, unused, remainder));
                }
                Op::And { slots } => binary!(slots, |a, b| Some(a & b)),
                Op::Or { slots, disjoint } => {
                    binary!(slots, |a, b| (!disjoint || a & b == 0).then_some(a | b));
                }
                Op::Xor { slots } => binary!(slots, |a, b| Some(a ^ b)),

                Op::ZExt { to, from, forbidden } => {
                    let bits = plain!(from);
                    require!((bits & forbidden == 0));
                    regs[to as usize] = Reg::plain(bits);
                }
                Op::SExt { to, from, unused, kept } => {
                    regs[to as usize] = Reg::plain(extend(plain!(from), unused) as u64 & kept);
                }
                Op::Trunc { to, from, forbid, unused, unused_after } => {
                    let bits = plain!(from);
                    let result = bits & u64::MAX >> unused_after;
                    let signed_wrap = extend(result, unused_after) != extend(bits, unused);
                    regs[to as usize] =
                        Reg::plain(must!(unless(result, forbid, result != bits, signed_wrap)));
                }

                Op::Equal { slots, negate, unused } => {
                    _ = compare!(slots, negate, unused, |a, b| Some(a == b), equals_null);
                }
                Op::Below { slots, negate, unused, same_sign } => {
                    let holds =
                        |a: u64, b: u64| (!same_sign || top(a ^ b, unused) >= 0).then_some(a < b);
                    _ = compare!(slots, negate, unused, holds, unknown);
                }
                Op::Less { slots, negate, unused, same_sign } => {
                    let less = |a, b| top(a, unused) < top(b, unused);
                    let holds = |a: u64, b: u64| {
                        (!same_sign || top(a ^ b, unused) >= 0).then(|| less(a, b))
                    };
                    _ = compare!(slots, negate, unused, holds, unknown);
                }
                Op::BranchEqual { slots, negate, unused, edge } => {
                    branch!(
                        compare!(slots, negate, unused, |a, b| Some(a == b), equals_null),
                        edge
                    );
                }
                Op::BranchBelow { slots, negate, unused, edge } => {
                    branch!(compare!(slots, negate, unused, |a, b| Some(a < b), unknown), edge);
                }
                Op::BranchLess { slots, negate, unused, edge } => {
                    let holds = |a, b| Some(top(a, unused) < top(b, unused));
                    branch!(compare!(slots, negate, unused, holds, unknown), edge);
                }

                Op::Double { slots, op } => binary!(slots, |a, b| {
                    let result = arithmetic(op, f64::from_bits(a), f64::from_bits(b));
                    (!result.is_nan()).then(|| result.to_bits())
                }),
                Op::Single { slots, op } => binary!(slots, |a, b| {
                    let result = arithmetic(op, f32::from_bits(a as u32), f32::from_bits(b as u32));
                    (!result.is_nan()).then(|| result.to_bits().into())
                }),
                Op::FloatCompare { slots, holds, double } => binary!(slots, |a, b| {
                    seen!(Lane::float(if double { Format::Double } else { Format::Single }), a, b);
                    Some(u64::from(holds >> float_relation(a, b, double) & 1))
                }),

                Op::Load1 { to, pointer, misaligned } => load!(1, to, pointer, misaligned, false),
                Op::Load2 { to, pointer, misaligned } => load!(2, to, pointer, misaligned, false),
                Op::Load4 { to, pointer, misaligned, is_pointer } => {
                    load!(4, to, pointer, misaligned, is_pointer);
                }
                Op::Load8 { to, pointer, misaligned, is_pointer } => {
                    load!(8, to, pointer, misaligned, is_pointer);
                }
                Op::Store1 { from, pointer, misaligned } => store!(1, from, pointer, misaligned),
                Op::Store2 { from, pointer, misaligned } => store!(2, from, pointer, misaligned),
                Op::Store4 { from, pointer, misaligned } => store!(4, from, pointer, misaligned),
                Op::Store8 { from, pointer, misaligned } => store!(8, from, pointer, misaligned),
                Op::Alloca { to, size, align } => {
                    let (size, align) = (size.into(), align.into());
                    let pointer =
                        memory.allocate(Origin::Stack, size, align, Fill::Undef, pc as u32);
                    regs[to as usize] = must!(pointer.ok());
                }
                Op::Offset { to, base, offset } => {
                    regs[to as usize] = must!(step_in_bounds(memory, regs[base as usize], offset));
                }
                Op::Index { to, base, index, scale, offset, unused, forward } => {
                    let index = extend(plain!(index), unused);
                    // Within 31 bits, the sum below cannot overflow.
                    require!((i32::try_from(index).is_ok() && (index >= 0 || !forward)));
                    let offset = index * i64::from(scale) + i64::from(offset);
                    regs[to as usize] = must!(step_in_bounds(memory, regs[base as usize], offset));
                }

                Op::Jump { edge } => follow!(edge),
                Op::Branch { condition, edge } => branch!(plain!(condition) != 0, edge),
                Op::Switch { condition, unused, edge, cases } => {
                    let (value, cases) = (plain!(condition), cases.of(&code.cases));
                    seen!(Lane::int(64 - u32::from(unused)), value, value);
                    let found = cases.binary_search_by_key(&value, |case| case.0);
                    follow!(found.map_or(edge, |index| cases[index].1));
                }
                Op::Call { function, key, to, args } => call!(function as usize, key, to, args),
                Op::CallIndirect { callee, key, to, args } => {
                    // A function's slot is its index.
                    let callee = regs[callee as usize];
                    let slot = callee.tag.slot_or_beyond();
                    require!((must!(memory.objects.get(slot)).base == callee.bits));
                    call!(slot, key, to, args);
                }
                Op::Return { from } => {
                    let word = regs[from as usize];
                    require!(word.tag.is_simple());
                    let to: Slot = leave!();
                    regs[to as usize] = word;
                }
                Op::ReturnVoid => {
                    leave!();
                }
            }
            pc += 1;
        }
        self.pc = pc as u32;
        self.fuel.slice = fuel;
    }
}

/// Fills a new frame, and says whether every argument was simple.
#[inline(always)]
fn pass(code: &Code, args: Span, caller: &[Reg], frame: &mut [Reg], constants: Span) -> bool {
    let mut simple = true;
    for (to, &from) in frame.iter_mut().zip(args.of(&code.args)) {
        *to = caller[from as usize];
        simple &= to.tag.is_simple();
    }
    for (to, from) in frame.iter_mut().rev().zip(constants.of(&code.constants).iter().rev()) {
        *to = *from;
    }
    simple
}

/// The operand moved to the top of a word, where the host's overflow and sign are its own.
#[inline(always)]
fn top(bits: u64, unused: u8) -> i64 {
    (bits << unused) as i64
}

#[inline(always)]
fn extend(bits: u64, unused: u8) -> i64 {
    top(bits, unused) >> unused
}

/// The result, unless it wrapped in a way that is forbidden.
#[inline(always)]
fn unless(result: u64, forbid: u8, unsigned_wrap: bool, signed_wrap: bool) -> Option<u64> {
    let wraps = (u8::from(unsigned_wrap) * UNSIGNED_WRAP) | (u8::from(signed_wrap) * SIGNED_WRAP);
    (wraps & forbid == 0).then_some(result)
}

#[inline(always)]
fn add(a: u64, b: u64, unused: u8, forbid: u8) -> Option<u64> {
    let (sum, unsigned_wrap) = (a << unused).overflowing_add(b << unused);
    unless(sum >> unused, forbid, unsigned_wrap, top(a, unused).overflowing_add(top(b, unused)).1)
}

#[inline(always)]
fn sub(a: u64, b: u64, unused: u8, forbid: u8) -> Option<u64> {
    let (difference, signed_wrap) = top(a, unused).overflowing_sub(top(b, unused));
    unless(difference as u64 >> unused, forbid, a < b, signed_wrap)
}

#[inline(always)]
fn mul(a: u64, b: u64, unused: u8, forbid: u8) -> Option<u64> {
    let (product, signed_wrap) = top(a, unused).overflowing_mul(extend(b, unused));
    unless(product as u64 >> unused, forbid, (a << unused).overflowing_mul(b).1, signed_wrap)
}

#[inline(always)]
fn shl(a: u64, by: u64, unused: u8, forbid: u8) -> Option<u64> {
    may_shift(a, by, unused, false).then_some(())?;
    let (before, after) = (top(a, unused), top(a, unused) << by);
    let unsigned_wrap = after as u64 >> by != before as u64;
    unless(after as u64 >> unused, forbid, unsigned_wrap, after >> by != before)
}

#[inline(always)]
fn may_shift(a: u64, by: u64, unused: u8, exact: bool) -> bool {
    by < u64::from(64 - unused) && (!exact || a >> by << by == a)
}

#[inline(always)]
fn signed_division(a: u64, b: u64, unused: u8, remainder: bool) -> Option<u64> {
    let (a, b) = (extend(a, unused), extend(b, unused));
    // -1 is the only divisor that can overflow.
    (b != 0 && b != -1).then(|| (if remainder { a % b } else { a / b }) as u64 & u64::MAX >> unused)
}

#[inline(always)]
fn arithmetic<T: num_traits::Float>(op: FloatArithmetic, a: T, b: T) -> T {
    match op {
        FloatArithmetic::Add => a + b,
        FloatArithmetic::Sub => a - b,
        FloatArithmetic::Mul => a * b,
        FloatArithmetic::Div => a / b,
    }
}

/// 0 to 3 for equal, greater, less and unordered.
#[inline(always)]
fn float_relation(a: u64, b: u64, double: bool) -> u8 {
    let read =
        |bits| if double { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() };
    read(a)
        .partial_cmp(&read(b))
        .map_or(3, |order| u8::from(order.is_gt()) + 2 * u8::from(order.is_lt()))
}

#[inline]
fn both_in_bounds(memory: &Memory, left: Reg, right: Reg) -> bool {
    let object = memory.objects.get(left.tag.slot_or_beyond());
    object.is_some_and(|object| object.spans(left.bits) && object.spans(right.bits))
}

/// False if one side is null and the other points into an object.
#[inline]
fn equals_null(memory: &Memory, left: Reg, right: Reg) -> Option<bool> {
    let (pointer, null) = if left.tag.is_plain() { (right, left) } else { (left, right) };
    (null == Reg::ZERO && both_in_bounds(memory, pointer, pointer)).then_some(false)
}

#[inline(always)]
fn unknown(_: &Memory, _: Reg, _: Reg) -> Option<bool> {
    None
}

#[inline(always)]
fn step_in_bounds(memory: &Memory, base: Reg, offset: i64) -> Option<Reg> {
    let object = match memory.objects.get(base.tag.slot_or_beyond()) {
        Some(object) => object,
        None if base.taint().is_none() => &memory.objects[memory.slot_of(base.tag)? as usize],
        None => return None,
    };
    let result = base.offset(offset as u64);
    (object.spans(base.bits) && object.spans(result.bits)).then_some(result)
}

#[inline(always)]
fn load<const SIZE: usize>(
    memory: &Memory,
    pointer: Reg,
    misaligned: u32,
    is_pointer: bool,
) -> Option<Reg> {
    let object = memory.objects.get(pointer.tag.slot_or_beyond())?;
    let at = pointer.bits.wrapping_sub(object.base) as usize;
    let bytes = object.data.get(at..)?.first_chunk::<SIZE>()?;
    if (pointer.bits | object.base) as u32 & misaligned != 0
        || object.read_pass < memory.floors.read
    {
        return None;
    }
    let mut word = [0; 8];
    word[..SIZE].copy_from_slice(bytes);
    let bits = in_order::<SIZE>(u64::from_le_bytes(word), memory.big_endian);
    let mut tag = Tag::PLAIN;
    if !object.tags.is_empty() {
        let tags = object.tags.get(at..)?.first_chunk::<SIZE>()?;
        tag = tags[0];
        let whole = tag.is_plain() || is_pointer && tag.is_simple();
        if !whole || *tags != [tag; SIZE] {
            return None;
        }
    }
    // Plain bits that are loaded as a pointer may find an object.
    (!is_pointer || !tag.is_plain() || bits == 0).then_some(Reg { bits, tag })
}

#[inline(always)]
fn store<const SIZE: usize>(
    memory: &mut Memory,
    pointer: Reg,
    misaligned: u32,
    word: Reg,
    pc: u32,
) -> Option<()> {
    let object = memory.objects.get_mut(pointer.tag.slot_or_beyond())?;
    let at = pointer.bits.wrapping_sub(object.base) as usize;
    let bytes = object.data.get_mut(at..)?.first_chunk_mut::<SIZE>()?;
    if (pointer.bits | object.base) as u32 & misaligned != 0
        || object.write_pass < memory.floors.write
    {
        return None;
    }
    if !object.tags.is_empty() && word.tag.is_simple() {
        *object.tags.get_mut(at..)?.first_chunk_mut()? = [word.tag; SIZE];
    } else if !word.tag.is_plain() {
        return None;
    }
    bytes.copy_from_slice(&in_order::<SIZE>(word.bits, memory.big_endian).to_le_bytes()[..SIZE]);
    object.written_at = pc;
    Some(())
}

/// Converts between a value and its bytes read as a little-endian number.
#[inline(always)]
fn in_order<const SIZE: usize>(bits: u64, big_endian: bool) -> u64 {
    if SIZE > 1 && big_endian { bits.swap_bytes() >> (64 - 8 * SIZE) } else { bits }
}

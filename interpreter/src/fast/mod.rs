//! The fast path: executes decoded ops for as long as they apply.
//!
//! An op covers the usual case of its instruction: well-defined operands, a well-defined result,
//! memory that no promise restricts. It adds speed and no meaning.
//!
//! Invariants:
//! - An op either does all that its instruction does or changes nothing, in which case the loop
//!   ends with the `pc` still at it, and the [general path](crate::general) takes over.
//! - A block is paid for on entry, and the loop ends there once the slice of fuel is used up.
//! - Every slot of an op is below [`WINDOW`], so a register needs no bounds check.

mod numbers;
mod pointers;

use crate::code::{Binary, Op, Slot};
use crate::machine::Machine;
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::Reg;
use crate::stack::{Frame, WINDOW};
use crate::types::Lane;
use crate::world::World;
use numbers::*;
use pointers::*;

impl Machine<'_> {
    /// Runs until an instruction needs the general path, or the slice of fuel is used up.
    #[inline(never)]
    pub(crate) fn run_ops(&mut self, world: &mut dyn World) {
        let Machine { code, memory, stack, coverage, limits, .. } = self;
        let (code, frames, room) = (&*code, &mut stack.frames, stack.regs.room());
        let (ops, edges, all_regs) = (&code.ops[..], &code.edges[..], stack.regs.with_spare());
        let (mut pc, mut fuel) = (stack.pc as usize, self.fuel.slice);
        let compares = coverage.probes.comparisons;
        let mut regs: &mut [Reg; WINDOW];
        macro_rules! enter_frame {
            ($base:expr) => {
                regs = all_regs[$base as usize..].first_chunk_mut().expect("a window is spare")
            };
        }
        macro_rules! reg {
            ($slot:expr) => {
                regs[usize::from($slot as u16)]
            };
        }
        enter_frame!(frames.last().map_or(0, |frame| frame.base));

        'run: loop {
            macro_rules! must {
                ($option:expr) => {{
                    let Some(value) = $option else {
                        std::hint::cold_path();
                        break 'run;
                    };
                    value
                }};
            }
            macro_rules! require {
                ($condition:expr) => {
                    must!($condition.then_some(()))
                };
            }
            macro_rules! plain {
                ($slot:expr) => {{
                    let word = reg!($slot);
                    require!(word.tag.is_plain());
                    word.bits
                }};
            }
            macro_rules! binary {
                ($op:expr, $compute:expr) => {{
                    let (left, right) = (reg!($op.left), reg!($op.right));
                    require!(left.tag.both_plain(right.tag));
                    reg!($op.to) = Reg::plain(must!($compute($op, left.bits, right.bits)));
                }};
            }
            macro_rules! cast {
                ($op:expr, $compute:expr) => {
                    reg!($op.to) = Reg::plain(must!($compute($op, plain!($op.from))))
                };
            }
            macro_rules! report {
                ($lane:expr, $left:expr, $right:expr) => {
                    if compares {
                        std::hint::cold_path();
                        world.compare(code.sites[pc].place(), $lane, $left, $right);
                    }
                };
            }
            macro_rules! follow {
                ($edge:expr, $target:expr) => {{
                    let edge = &edges[$edge as usize];
                    match *edge.moves {
                        [] => {}
                        [(to, from)] => reg!(to) = reg!(from),
                        _ => edge.moves.iter().for_each(|&(to, from)| reg!(to) = reg!(from)),
                    }
                    if !edge.covered.get() {
                        coverage.take_edge(world, code, $edge as usize);
                    }
                    pc = $target as usize;
                    fuel -= i64::from(edge.cost);
                    require!((fuel >= 0));
                    continue 'run;
                }};
            }
            // Goes on to the next op, and tries the likely kinds first: on the host that is a
            // branch which is not taken, in place of a dispatch.
            macro_rules! then {
                ($($next:ident),*) => {{
                    pc += 1;
                    $($next!();)*
                    continue 'run;
                }};
            }
            macro_rules! jump {
                () => {
                    if let Op::Jump { edge, target } = ops[pc] {
                        follow!(edge, target)
                    }
                };
            }
            // Two copies of `follow`, so that the host predicts each way by itself.
            macro_rules! branch {
                () => {
                    if let Op::Branch { condition, edge, ref targets } = ops[pc] {
                        if plain!(condition) != 0 {
                            follow!(edge, targets[0])
                        }
                        follow!(edge + 1, targets[1])
                    }
                };
            }
            // Two addresses in one object compare as numbers do.
            macro_rules! compare {
                ($op:expr, $negate:expr, $holds:expr, $otherwise:expr) => {{
                    let (left, right) = (reg!($op.left), reg!($op.right));
                    let holds: bool = if left.tag.both_plain(right.tag) {
                        report!(Lane::int(64 - u32::from($op.unused)), left.bits, right.bits);
                        must!($holds($op, left.bits, right.bits))
                    } else if left.tag == right.tag {
                        require!(both_in_bounds(memory, left, right));
                        must!($holds($op, left.bits, right.bits))
                    } else {
                        must!($otherwise(memory, left, right))
                    };
                    reg!($op.to) = Reg::plain((holds != $negate).into());
                    then!(branch)
                }};
            }
            macro_rules! call {
                ($call:expr, $function:expr) => {{
                    let body = must!(code.bodies.get($function as usize));
                    let caller = must!(frames.last());
                    let (base, first) = (caller.top, caller.top - caller.base);
                    let (top, end) = (base + body.frame_size, first + body.frame_size);
                    require!((body.key == $call.key && frames.len() < limits.call_depth as usize));
                    require!((top as usize <= room && end as usize <= WINDOW));
                    for (to, &from) in (first..).zip($call.args.of(&code.args)) {
                        let word = reg!(from);
                        require!(word.tag.is_simple());
                        reg!(to) = word;
                    }
                    let constants = body.constants.of(&code.constants);
                    for (to, &word) in (end - constants.len() as u32..).zip(constants) {
                        reg!(to) = word;
                    }
                    frames.push(Frame {
                        function: $function as u32,
                        base,
                        top,
                        caller_pc: pc as u32,
                        result: $call.to,
                        stack_objects: memory.stack.len() as u32,
                        scoped: false,
                        native: false,
                    });
                    enter_frame!(base);
                    follow!(body.edge, body.entry)
                }};
            }
            macro_rules! leave {
                () => {{
                    let [.., caller, frame] = frames[..] else { break 'run };
                    require!((!frame.scoped));
                    memory.release_stack(frame.stack_objects as usize, pc as u32);
                    frames.pop();
                    enter_frame!(caller.base);
                    pc = frame.caller_pc as usize;
                    frame.result
                }};
            }
            macro_rules! load {
                ($size:literal, $op:expr) => {
                    reg!($op.value) = must!(load::<$size>(memory, $op, reg!($op.pointer)))
                };
            }
            macro_rules! store {
                ($size:literal, $op:expr) => {{
                    let (pointer, word) = (reg!($op.pointer), reg!($op.value));
                    must!(store::<$size>(memory, $op, pointer, word, pc as u32));
                    then!(jump)
                }};
            }
            macro_rules! index {
                () => {
                    if let Op::Index { to, base, index, scale, offset, unused, forward } = ops[pc] {
                        let index = extend(plain!(index), unused);
                        // Within 31 bits, the sum below cannot overflow.
                        require!((i32::try_from(index).is_ok() && (index >= 0 || !forward)));
                        let offset = index * i64::from(scale) + i64::from(offset);
                        reg!(to) = must!(step_in_bounds(memory, reg!(base), offset));
                        then!()
                    }
                };
            }

            match ops[pc] {
                Op::General => break,
                Op::Move(to, from) => reg!(to) = reg!(from),
                Op::PtrToInt(to, from) => {
                    let word = reg!(from);
                    require!((word.tag.is_plain() || memory.is_exposed(word.tag)));
                    reg!(to) = word;
                }
                Op::Insert { to, from, member, at, words } => {
                    for word in 0..u32::from(words) {
                        let source = if word == at.into() { member } else { from + word };
                        reg!(to + word) = reg!(source);
                    }
                }
                Op::Freeze(ref op) => {
                    require!(reg!(op.from).tag.is_simple());
                    reg!(op.to) = reg!(op.from);
                }
                Op::Select { to, condition, then, otherwise } => {
                    let from = if plain!(condition) != 0 { then } else { otherwise };
                    reg!(to) = reg!(from);
                }

                Op::Add32(ref op) => {
                    binary!(op, add32);
                    then!(jump)
                }
                Op::Sub32(ref op) => {
                    binary!(op, sub32);
                    then!(jump)
                }
                Op::Add(ref op) => binary!(op, add),
                Op::Sub(ref op) => binary!(op, sub),
                Op::Mul(ref op) => binary!(op, mul),
                Op::Shl(ref op) => binary!(op, shl),
                Op::LShr(ref op) => binary!(op, lshr),
                Op::AShr(ref op) => binary!(op, ashr),
                Op::UDiv(ref op) => binary!(op, |_, a: u64, b| a.checked_div(b)),
                Op::URem(ref op) => binary!(op, |_, a: u64, b| a.checked_rem(b)),
                Op::SDiv(ref op) => binary!(op, |op, a, b| signed_division(op, a, b, false)),
                Op::SRem(ref op) => binary!(op, |op, a, b| signed_division(op, a, b, true)),
                Op::And(ref op) => binary!(op, |_, a, b| Some(a & b)),
                Op::Or(ref op) => binary!(op, or),
                Op::Xor(ref op) => binary!(op, |_, a, b| Some(a ^ b)),
                Op::ZExt(ref op) => {
                    cast!(op, zext);
                    then!(index)
                }
                Op::SExt(ref op) => {
                    cast!(op, sext);
                    then!(index)
                }
                Op::Trunc(ref op) => cast!(op, trunc),

                Op::Equal(ref op, not) => compare!(op, not, |_, a, b| Some(a == b), equals_null),
                Op::Below(ref op, not) => compare!(op, not, below, unknown),
                Op::Less(ref op, not) => compare!(op, not, less, unknown),

                Op::Float(ref op, kind) => binary!(op, |op, a, b| float(op, kind, a, b)),
                Op::SignedToFloat(ref op) => cast!(op, |op, a| int_to_float(op, a, true)),
                Op::UnsignedToFloat(ref op) => cast!(op, |op, a| int_to_float(op, a, false)),
                Op::FloatToFloat(ref op) => cast!(op, float_to_float),
                Op::FloatCompare(ref op, holds) => binary!(op, |op: &Binary, a, b| {
                    report!(Lane::float(format(op.unused)), a, b);
                    Some(u64::from(holds >> float_relation(op, a, b) & 1))
                }),

                Op::Load1(ref op) => load!(1, op),
                Op::Load2(ref op) => load!(2, op),
                Op::Load4(ref op) => load!(4, op),
                Op::Load8(ref op) => load!(8, op),
                Op::Store1(ref op) => store!(1, op),
                Op::Store2(ref op) => store!(2, op),
                Op::Store4(ref op) => store!(4, op),
                Op::Store8(ref op) => store!(8, op),
                Op::Alloca { to, size, align } => {
                    let (size, align) = (size.into(), align.into());
                    let slot = memory.allocate(Origin::Stack, size, align, Fill::Undef, pc as u32);
                    reg!(to) = must!(slot.ok());
                }
                Op::Offset { to, base, offset } => {
                    reg!(to) = must!(step_in_bounds(memory, reg!(base), offset));
                }
                Op::Index { .. } => index!(),

                Op::Jump { .. } => jump!(),
                Op::Branch { .. } => branch!(),
                Op::Switch { condition, unused, edge, cases } => {
                    let (value, cases) = (plain!(condition), cases.of(&code.cases));
                    report!(Lane::int(64 - u32::from(unused)), value, value);
                    let found = cases.binary_search_by_key(&value, |case| case.0);
                    let edge = found.map_or(edge, |index| cases[index].1);
                    follow!(edge, edges[edge as usize].target);
                }
                Op::Call(ref call, function) => call!(call, function),
                Op::CallIndirect(ref call, callee) => {
                    // A function's object has the slot of its index.
                    let callee = reg!(callee);
                    let slot = callee.tag.slot_or_beyond();
                    require!((must!(memory.objects.get(slot)).base == callee.bits));
                    call!(call, slot);
                }
                Op::Return(from) => {
                    let word = reg!(from);
                    require!(word.tag.is_simple());
                    let to: Slot = leave!();
                    reg!(to) = word;
                }
                Op::ReturnVoid => _ = leave!(),
            }
            pc += 1;
        }
        (stack.pc, self.fuel.slice) = (pc as u32, fuel);
    }
}

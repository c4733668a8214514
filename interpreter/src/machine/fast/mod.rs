//! The inner loop: executes ops for as long as their shortcuts apply.
//!
//! An op either does all that its instruction does or changes nothing, in which case the loop
//! ends with the `pc` still at it. After a fused op that does not apply, the loop goes on.

mod numbers;
mod pointers;

use ir::{EntityRef, FuncId};

use super::{Frame, Machine};
use crate::code::{Binary, Code, Op, Slot};
use crate::math::Format;
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::Reg;
use crate::stop::Place;
use crate::types::Lane;
use crate::world::{Probes, World};
use numbers::*;
use pointers::*;

/// The fuel after which a run is long enough to pay for laying out traces.
const HOT_AFTER: u64 = 100_000;
/// In traces a frame sees this many registers, among them its callee's, so that no slot needs a
/// bounds check.
const WINDOW: usize = 1 << u16::BITS;

impl Machine<'_> {
    /// Runs until an instruction needs the general path, or the slice of fuel is used up.
    #[inline]
    pub(super) fn run_shortcuts(&mut self, world: &mut dyn World) {
        if matches!(self.code.ops[self.pc as usize], Op::General | Op::StoreOther { .. }) {
            return;
        }
        if self.probes == Probes::default() && self.prepare_traces() {
            self.run_ops::<true>(world);
        } else {
            self.run_ops::<false>(world);
        }
    }

    /// Makes ready to run traces, if that is worth it and allowed.
    fn prepare_traces(&mut self) -> bool {
        // A watch has to see every block.
        if self.fuel_used() < HOT_AFTER
            || self.watch.is_some()
            || 2 * self.code.widest as usize > WINDOW
        {
            return false;
        }
        let needed = self.frames.last().map_or(0, |frame| frame.top as usize) + WINDOW;
        if self.regs.len() < needed && self.grow_registers(needed).is_err() {
            return false;
        }
        if self.code.traces.entries.len() < self.code.ops.len() {
            self.code.extend_traces();
        }
        i64::from(self.code.traces.entries[self.pc as usize].cost) <= self.fuel.slice
    }

    /// With `HOT`, `pc` counts the steps of traces, and the world is told nothing.
    #[inline(never)]
    fn run_ops<const HOT: bool>(&mut self, world: &mut dyn World) {
        let Machine { module, code, memory, frames, regs: all_regs, probes, limits, .. } = self;
        let (code, probes): (&Code, _) = (code, *probes);
        let (ops, steps, entries) =
            (&code.ops[..], &code.traces.steps[..], &code.traces.entries[..]);
        let edges = if HOT { &code.traces.edges[..] } else { &code.edges[..] };
        let (bodies, arguments, all_constants) =
            (&code.bodies[..], &code.args[..], &code.constants[..]);
        let all_regs = &mut all_regs[..];
        let (mut pc, mut fuel) = (self.pc as usize, self.fuel.slice);
        let (room, slack) = (all_regs.len(), if HOT { WINDOW } else { 0 });
        let mut regs;
        // Goes on at a `pc` of the ops, in the frame at `base`.
        macro_rules! resume {
            ($pc:expr, $base:expr) => {
                regs = &mut all_regs[$base as usize..];
                pc = $pc as usize;
                if HOT {
                    regs = &mut regs[..WINDOW];
                    fuel -= i64::from(entries[pc].cost);
                    pc = entries[pc].step as usize;
                }
            };
        }
        macro_rules! reg {
            ($slot:expr) => {
                regs[if HOT { usize::from($slot as u16) } else { $slot as usize }]
            };
        }
        macro_rules! op {
            () => {
                *if HOT { &steps[pc].op } else { &ops[pc] }
            };
        }
        macro_rules! site {
            () => {
                if HOT { steps[pc].pc } else { pc as u32 }
            };
        }
        resume!(pc, frames.last().map_or(0, |frame| frame.base));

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
            macro_rules! go_on {
                () => {{
                    require!((fuel >= 0));
                    continue 'run;
                }};
            }
            macro_rules! plain {
                ($slot:expr) => {{
                    let word = reg!($slot);
                    require!(word.tag.is_plain());
                    word.bits
                }};
            }
            macro_rules! binary {
                ($slots:expr, |$left:ident, $right:ident| $result:expr) => {{
                    let (left, right) = (reg!($slots.left), reg!($slots.right));
                    require!(left.tag.both_plain(right.tag));
                    let ($left, $right) = (left.bits, right.bits);
                    reg!($slots.to) = Reg::plain(must!($result));
                }};
            }
            macro_rules! seen {
                ($lane:expr, $left:expr, $right:expr) => {
                    if !HOT && probes.comparisons {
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
                    let (left, right) = (reg!(left), reg!(right));
                    let holds: bool = if left.tag.both_plain(right.tag) {
                        seen!(Lane::int(64 - u32::from($unused)), left.bits, right.bits);
                        must!($holds(left.bits, right.bits))
                    } else if left.tag == right.tag && left.tag.is_simple() {
                        require!(both_in_bounds(memory, left, right));
                        must!($holds(left.bits, right.bits))
                    } else {
                        must!($otherwise(memory, left, right))
                    };
                    reg!(to) = Reg::plain((holds != $negate).into());
                    holds != $negate
                }};
            }
            macro_rules! follow {
                ($edge:expr) => {{
                    let index = $edge as usize;
                    let edge = &edges[index];
                    if edge.moves.start != edge.moves.end {
                        if HOT {
                            // Traces have made most moves ops of their own.
                            std::hint::cold_path();
                        }

                        for &(to, from) in edge.moves.of(&code.moves) {
                            reg!(to) = reg!(from);
                        }
                    }
                    if !HOT && probes.blocks {
                        let site = &code.edge_sites[index];
                        let from = Some((site.terminator, site.successor));
                        world.enter_block(site.function, site.block, from);
                    }
                    pc = edge.target as usize;
                    fuel -= i64::from(edge.cost);
                    go_on!()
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
                    let body = must!(bodies.get(function));
                    let caller = must!(frames.last());
                    let (base, first) = (caller.top, caller.top - caller.base);
                    let end = first + body.frame_size;
                    require!((body.key == $key && frames.len() < limits.call_depth as usize));
                    require!((base as usize + body.frame_size as usize + slack <= room));
                    for (to, &from) in (first..).zip(must!($args.get(arguments))) {
                        let word = reg!(from);
                        require!(word.tag.is_simple());
                        reg!(to) = word;
                    }
                    let constants = must!(body.constants.get(all_constants));
                    for (to, &word) in (end - constants.len() as u32..).zip(constants) {
                        reg!(to) = word;
                    }
                    frames.push(Frame {
                        function: function as u32,
                        base,
                        top: base + body.frame_size,
                        caller_pc: site!(),
                        result: $to,
                        stack_objects: memory.stack.len() as u32,
                        scoped: false,
                        native: false,
                    });
                    if !HOT && probes.blocks {
                        let function = FuncId::new(function);
                        world.enter_block(function, module.functions[function].layout[0], None);
                    }
                    resume!(body.entry, base);
                    fuel -= i64::from(body.cost);
                    go_on!()
                }};
            }
            macro_rules! leave {
                () => {{
                    let [.., caller, frame] = frames[..] else { break 'run };
                    require!((!frame.scoped));
                    memory.release_stack(frame.stack_objects as usize, site!());
                    frames.pop();
                    resume!(frame.caller_pc + 1, caller.base);
                    frame.result
                }};
            }
            macro_rules! load {
                ($size:literal, $to:expr, $pointer:expr, $misaligned:expr, $is_pointer:expr) => {{
                    let pointer = reg!($pointer);
                    let accessor = must!(Accessor::of(memory, pointer));
                    reg!($to) =
                        must!(accessor.load::<$size>(pointer.bits, $misaligned, $is_pointer));
                }};
            }
            macro_rules! store {
                ($size:literal, $from:expr, $pointer:expr, $misaligned:expr) => {{
                    let (word, pointer) = (reg!($from), reg!($pointer));
                    let accessor = must!(Accessor::of(memory, pointer));
                    must!(accessor.store::<$size>(pointer.bits, $misaligned, word, site!()))
                }};
            }

            // Makes the access, and if that succeeds skips the ops that this one stands for. Whatever
            // it has written by then they would write again, and no two values share a slot.
            macro_rules! element {
                ($element:expr, |$accessor:ident, $address:ident| $access:expr $(, $next:ident)*) => {{
                    let (index, base) = (reg!($element.index), reg!($element.base));
                    if HOT
                        && let Some($accessor) = Accessor::of(memory, base)
                        && let Some(pointer) = element_at($accessor.object, $element, base, index)
                    {
                        reg!($element.wide) = Reg::plain(index.bits);
                        reg!($element.pointer) = pointer;
                        let $address = pointer.bits;
                        if $access.is_some() {
                            pc += usize::from($element.ops);
                            then!($($next),*)
                        }
                    }
                    std::hint::cold_path();
                }};
            }
            macro_rules! load_element {
                ($size:literal, $element:expr) => {
                    element!($element, |accessor, address| {
                        let word =
                            accessor.load::<$size>(address, $element.misaligned.into(), false);
                        word.map(|word| reg!($element.value) = word)
                    })
                };
            }
            macro_rules! store_element {
                ($size:literal, $element:expr) => {
                    element!(
                        $element,
                        |accessor, address| {
                            let (word, store) = (reg!($element.value), u32::from($element.ops) - 1);
                            accessor.store::<$size>(
                                address,
                                $element.misaligned.into(),
                                word,
                                site!() + store,
                            )
                        },
                        add_int
                    )
                };
            }

            // The ops that often follow one another. Each executes the op at `pc` if it is of its
            // kind, and then tries the likely next ones: on the host that is a branch which is not
            // taken, in place of a dispatch.
            macro_rules! then {
                ($($next:ident),*) => {{
                    pc += 1;
                    if HOT {
                        $($next!();)*
                    }
                    continue 'run;
                }};
            }
            macro_rules! branch_less_int {
                () => {
                    if let Op::BranchLessInt { slots, negate, edge } = op!() {
                        let (left, right) = (plain!(slots.left), plain!(slots.right));
                        seen!(Lane::int(32), left, right);
                        let holds = ((left as i32) < (right as i32)) != negate;
                        reg!(slots.to) = Reg::plain(holds.into());
                        branch!(holds, edge)
                    }
                };
            }
            macro_rules! branch_on {
                () => {
                    if let Op::Branch { condition, edge } = op!() {
                        branch!(plain!(condition) != 0, edge)
                    }
                };
            }
            macro_rules! give {
                () => {
                    if let Op::Return { from } = op!() {
                        let word = reg!(from);
                        require!(word.tag.is_simple());
                        let to: Slot = leave!();
                        reg!(to) = word;
                        go_on!()
                    }
                };
            }
            macro_rules! call_direct {
                () => {
                    if let Op::Call { function, key, to, args } = op!() {
                        call!(function as usize, key, to, args)
                    }
                };
            }
            macro_rules! copy {
                () => {
                    if let Op::Move { to, from } = op!() {
                        reg!(to) = reg!(from);
                        then!(branch_less_int, give, branch_on)
                    }
                };
            }
            macro_rules! add_int {
                () => {
                    if let Op::AddInt { slots } = op!() {
                        binary!(slots, |a, b| int((a as i32).checked_add(b as i32)));
                        then!(copy)
                    }
                };
            }
            macro_rules! load_int {
                () => {
                    if let Op::LoadElement4(ref element) = op!() {
                        load_element!(4, element);
                        then!()
                    }
                };
            }
            macro_rules! sub_int {
                () => {
                    if let Op::SubInt { slots } = op!() {
                        binary!(slots, |a, b| int((a as i32).checked_sub(b as i32)));
                        then!(load_int, copy, call_direct)
                    }
                };
            }

            match op!() {
                Op::General | Op::StoreOther { .. } => break,
                Op::Move { .. } => copy!(),
                Op::Insert { to, from, member, at, words } => {
                    for word in 0..u32::from(words) {
                        let source = if word == at.into() { member } else { from + word };
                        reg!(to + word) = reg!(source);
                    }
                }
                Op::Freeze { to, from } => {
                    require!(reg!(from).tag.is_simple());
                    reg!(to) = reg!(from);
                }
                Op::Select { to, condition, then, otherwise } => {
                    let from = if plain!(condition) != 0 { then } else { otherwise };
                    reg!(to) = reg!(from);
                }

                Op::AddInt { .. } => add_int!(),
                Op::SubInt { .. } => sub_int!(),
                Op::Add32 { slots, forbid } => binary!(slots, |a, b| add(a, b, 32, forbid)),
                Op::Add64 { slots, forbid } => {
                    binary!(slots, |a, b| add(a, b, 0, forbid));
                    then!(copy)
                }
                Op::Add { slots, forbid, unused } => {
                    binary!(slots, |a, b| add(a, b, unused, forbid))
                }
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
                    reg!(to) = Reg::plain(bits);
                    then!(give)
                }
                Op::WidenInt { to, from } => reg!(to) = Reg::plain(extend(plain!(from), 32) as u64),
                Op::SExt { to, from, unused, kept } => {
                    reg!(to) = Reg::plain(extend(plain!(from), unused) as u64 & kept);
                }
                Op::Trunc { to, from, forbid, unused, unused_after } => {
                    let bits = plain!(from);
                    let result = bits & u64::MAX >> unused_after;
                    let signed_wrap = extend(result, unused_after) != extend(bits, unused);
                    reg!(to) =
                        Reg::plain(must!(unless(result, forbid, result != bits, signed_wrap)));
                }

                Op::Equal { slots, negate, unused } => {
                    _ = compare!(slots, negate, unused, |a, b| Some(a == b), equals_null);
                    then!(copy)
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
                Op::BranchLessInt { .. } => branch_less_int!(),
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
                Op::IntToFloat { to, from, unused, signed, double } => {
                    reg!(to) = Reg::plain(int_to_float(plain!(from), unused, signed, double));
                }
                Op::FloatToFloat { to, from, double } => {
                    reg!(to) = Reg::plain(must!(float_to_float(plain!(from), double)));
                }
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
                    let pointer = memory.allocate(Origin::Stack, size, align, Fill::Undef, site!());
                    reg!(to) = must!(pointer.ok());
                }
                Op::Offset { to, base, offset } => {
                    reg!(to) = must!(step_in_bounds(memory, reg!(base), offset));
                }
                Op::Index { to, base, index, scale, offset, unused, forward } => {
                    let index = extend(plain!(index), unused);
                    // Within 31 bits, the sum below cannot overflow.
                    require!((i32::try_from(index).is_ok() && (index >= 0 || !forward)));
                    let offset = index * i64::from(scale) + i64::from(offset);
                    reg!(to) = must!(step_in_bounds(memory, reg!(base), offset));
                }
                Op::LoadElement1(ref element) => load_element!(1, element),
                Op::LoadElement4(_) => load_int!(),
                Op::LoadElement8(ref element) => load_element!(8, element),
                Op::StoreElement1(ref element) => store_element!(1, element),
                Op::StoreElement4(ref element) => store_element!(4, element),
                Op::StoreElement8(ref element) => store_element!(8, element),

                Op::Jump { edge } => follow!(edge),
                Op::Branch { .. } => branch_on!(),
                Op::Switch { condition, unused, edge, cases } => {
                    let (value, cases) = (plain!(condition), cases.of(&code.cases));
                    seen!(Lane::int(64 - u32::from(unused)), value, value);
                    let found = cases.binary_search_by_key(&value, |case| case.0);
                    follow!(found.map_or(edge, |index| cases[index].1));
                }
                Op::Call { .. } => call_direct!(),
                Op::CallIndirect { callee, key, to, args } => {
                    // A function's slot is its index.
                    let callee = reg!(callee);
                    let slot = callee.tag.slot_or_beyond();
                    require!((must!(memory.objects.get(slot)).base == callee.bits));
                    call!(slot, key, to, args);
                }
                Op::Return { .. } => give!(),
                Op::ReturnVoid => {
                    leave!();
                    go_on!();
                }
            }
            pc += 1;
        }
        self.pc = site!();
        self.fuel.slice = if HOT { fuel + i64::from(steps[pc].ahead) } else { fuel };
    }
}

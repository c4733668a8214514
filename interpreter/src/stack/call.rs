//! Calls and returns by the general path.

use ir::{
    Attr, AttrKind, AttrList, AttrsId, EntityRef, Flags, FuncId, Inst, Location, Md, Tail, TypeId,
};
use smallvec::SmallVec;

use super::Frame;
use crate::intrinsics::Intrinsic;
use crate::library::{LibraryFunction, exceptions};
use crate::limits::Limit;
use crate::machine::{Machine, Operand, Operands};
use crate::memory::{Fill, NOWHERE};
use crate::object::Origin;
use crate::promises::{Makers, OF_A_VALUE, Position};
use crate::reg::{Kind, Reg, Regs};
use crate::stop::{Cause, Run, Stop};
use crate::types::{Form, LaneKind, Shape};
use crate::world::{Callee, ForeignCall, Promises, World};

const CREATES_NOTHING: &str = "nocreateundeforpoison";
const WRONG_CONVENTION: &str = "a call with the wrong calling convention";

/// Whether a call runs the module's definition, an intrinsic, our C library, or the world.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    Defined,
    Intrinsic(Intrinsic),
    Library(LibraryFunction),
    Foreign,
}

/// A call of an intrinsic or of a function of the C library.
pub(crate) struct Native<'a> {
    pub world: &'a mut dyn World,
    /// `None` for a call from outside.
    pub inst: Option<&'a Inst>,
    pub args: &'a [Operand],
    pub result_type: TypeId,
    pub result: Shape,
    pub promises: Promises,
}

pub(crate) type NativeFn = fn(&mut Machine<'_>, &mut Native<'_>) -> Run<Regs>;

impl Native<'_> {
    /// The first word of an argument.
    pub fn word(&self, index: usize) -> Reg {
        self.args[index].words[0]
    }

    pub fn flags(&self) -> Flags {
        self.inst.map_or(Flags::empty(), |inst| inst.flags)
    }
}

/// Whether the call promises to leave its caller's stack objects alone.
pub(crate) fn is_tail_call(call: &ir::Call) -> bool {
    matches!(call.tail, Some(Tail::Tail | Tail::MustTail))
}

/// The attributes of a call and of its callee, where there are such.
#[derive(Clone, Copy)]
struct Attributes<'m>([Option<&'m AttrList>; 2]);

impl Attributes<'_> {
    #[inline(always)]
    fn pick(self, part: impl Fn(&AttrList) -> AttrsId) -> [AttrsId; 2] {
        [self.0[0].map_or(AttrsId::EMPTY, &part), self.0[1].map_or(AttrsId::EMPTY, &part)]
    }

    /// How many parameters there are up to the last that has an attribute.
    fn params(self) -> usize {
        let count = |list: Option<&AttrList>| list.map_or(0, |list| list.params().len());
        count(self.0[0]).max(count(self.0[1]))
    }

    #[inline]
    fn param(self, index: usize) -> [AttrsId; 2] {
        self.pick(|list| list.param(index))
    }
}

impl<'m> Machine<'m> {
    /// Whether calls of the function go to the world.
    pub fn is_foreign(&mut self, function: FuncId) -> bool {
        match self.target(function) {
            Target::Library(library) => {
                !library.is_available(&self.library) || !library.fits_declaration(self, function)
            }
            target => matches!(target, Target::Foreign),
        }
    }

    #[inline(always)]
    pub(crate) fn target(&mut self, id: FuncId) -> Target {
        self.code.targets[id.index()].unwrap_or_else(|| self.find_target(id))
    }

    #[cold]
    fn find_target(&mut self, id: FuncId) -> Target {
        let module = self.module;
        *self.code.targets[id.index()].get_or_insert_with(|| {
            let name = std::str::from_utf8(module.name_of(id)).unwrap_or("");
            match name.strip_prefix("llvm.") {
                _ if !module.functions[id].is_declaration() => Target::Defined,
                Some(name) => Target::Intrinsic(Intrinsic::named(name)),
                None => LibraryFunction::named(name).map_or(Target::Foreign, Target::Library),
            }
        })
    }

    /// The slot of the function that a pointer points to.
    pub(crate) fn function_at(&mut self, pointer: Reg) -> Run<u32> {
        self.require_pointer(pointer, "a call through poison or undef")?;
        let slot = self.memory.slot_of(self.provenance(pointer));
        let object = slot.map(|slot| &self.memory.objects[slot as usize]);
        let is_function = object.is_some_and(|object| {
            matches!(object.origin, Origin::Function(_) | Origin::Callback(_))
                && object.base == pointer.bits
        });
        if slot.is_none() && self.may_be_integer_address(pointer) {
            return Err(Stop::unsupported("a call of an integer address"));
        }
        slot.filter(|_| is_function).ok_or_else(|| Stop::undefined("a call of what is no function"))
    }

    pub(crate) fn step_call(&mut self, world: &mut dyn World, inst: &'m Inst) -> Run<()> {
        let slot = match self.module.callee(inst) {
            Some(function) => function.index() as u32,
            None => {
                let callee = self.operand(inst.operands[0])?;
                self.function_at(callee.words[0])?
            }
        };
        if self.audit.is_some() {
            self.audit_declaration(inst);
        }
        if !inst.metadata.0.is_empty() {
            self.check_callees(inst, slot)?;
        }
        let mut args = Operands::new();
        self.fetch(inst.args(), &mut args)?;
        self.begin_call(world, Some(inst), slot, &mut args)
    }

    /// Fails if the call has a `!callees` list without the function in `slot`.
    fn check_callees(&mut self, inst: &Inst, slot: u32) -> Run<()> {
        let ctx = &self.module.ctx;
        let Some(&(_, list)) = inst.metadata.0.iter().find(|entry| ctx[entry.0] == "callees")
        else {
            return Ok(());
        };
        for &callee in ctx.tuple_operands(list) {
            if let Md::Const(callee) = callee
                && let [pointer] = self.constant(callee)?[..]
                && self.memory.slot_of(pointer.tag) == Some(slot)
            {
                return Ok(());
            }
        }
        Err(self.blame_metadata(Stop::undefined("a callee that the call does not list"), "callees"))
    }

    /// Calls the function in `slot`. A definition is entered; any other has returned afterwards.
    pub(crate) fn begin_call(
        &mut self,
        world: &mut dyn World,
        inst: Option<&'m Inst>,
        slot: u32,
        args: &mut [Operand],
    ) -> Run<()> {
        let module = self.module;
        let (id, callee, mut target) = match self.memory.objects[slot as usize].origin {
            Origin::Function(id) => (Some(id), Callee::Function(id), self.target(id)),
            Origin::Callback(key) => (None, Callee::Callback(key), Target::Foreign),
            origin => unreachable!("{origin:?} was called"),
        };
        let function = id.map(|id| &module.functions[id]);
        let result_type = inst.map(|inst| inst.ty).or(function.map(|f| f.result)).expect("a type");
        let result = self.types.shape(result_type)?;
        let fits = match (id, inst.and_then(Inst::call)) {
            (Some(id), Some(call)) => self.check_match(id, call, args, result_type, target)?,
            (None, Some(call)) if matches!(callee, Callee::Callback(key) if !self.has_convention(key, call.conv)) =>
            {
                return Err(Stop::undefined(WRONG_CONVENTION));
            }
            _ => true,
        };
        if matches!(target, Target::Library(library) if !library.is_available(&self.library) || !library.fits(args, result))
        {
            target = Target::Foreign;
        }
        let of_call = inst.and_then(Inst::call).map(|call| &call.attrs);
        let attrs = Attributes([of_call, function.filter(|_| fits).map(|f| &f.attrs)]);
        let makers = (id.map_or(NOWHERE, |id| id.index() as u32), self.stack.pc);
        let mut may_be_byval = false;
        for (index, arg) in args.iter_mut().enumerate().take(attrs.params()) {
            let sets = attrs.param(index);
            self.apply_attributes(arg, sets, None).map_err(|stop| {
                self.blame(stop, OF_A_VALUE, Position::Parameter(index as u32), makers)
            })?;
            may_be_byval |= arg.shape.lane.kind == LaneKind::Pointer && sets != [AttrsId::EMPTY; 2];
        }
        if let (Target::Library(LibraryFunction::Jump(jump)), Some(inst), Some(id)) =
            (target, inst, id)
            && self.jump(world, jump, inst, id, args)?
        {
            return Ok(());
        }
        let stack_objects = self.memory.stack.len();
        let is_tail = inst.and_then(Inst::call).is_some_and(is_tail_call);
        let barred = if is_tail { self.stack.first_own_object()..stack_objects } else { 0..0 };
        self.fuel.charge(barred.len() as u64 / 4)?;
        if let Target::Intrinsic(intrinsic) = target {
            let promises = Promises::NONE;
            let mut call = Native { world, inst, args, result_type, result, promises };
            self.memory.bar_stack(barred.clone(), true);
            let words = intrinsic.call(self, &mut call, id.expect("an intrinsic is a function"));
            self.memory.bar_stack(barred, false);
            let mut value = Operand { ty: result_type, shape: result, words: words? };
            self.check_result(&mut value, inst, attrs, makers)?;
            return self.resume_caller(world, self.stack.pc, value.words);
        }

        let [of_call, _] = attrs.pick(|list| list.function);
        let of_callee = function.map_or(AttrsId::EMPTY, |function| function.attrs.function);
        let promises = Promises::of(&module.ctx, of_call).and(&module.ctx, of_callee);
        if let Some(inst) = inst.filter(|inst| !inst.flags.is_empty())
            && !matches!(target, Target::Library(_))
        {
            self.begin_fast_math_call(inst, args)?;
        }
        let mut bundled = Operands::new();
        for (_, operands) in
            inst.into_iter().flat_map(Inst::bundles).filter(|_| !matches!(target, Target::Defined))
        {
            if operands.iter().all(|operand| {
                operand
                    .as_inst()
                    .is_none_or(|id| module.functions[self.site().function][id].ty != TypeId::TOKEN)
            }) {
                self.fetch(operands, &mut bundled)?;
            }
        }
        if may_be_byval {
            self.copy_byval_arguments(args, attrs)?;
        }
        self.push_frame(id, stack_objects as u32, !matches!(target, Target::Defined))?;
        self.memory.bar_stack(barred.clone(), true);
        self.promises.scope().barred = barred;
        self.bind(id, target, args, attrs, promises)?;
        let words = match target {
            Target::Defined => return self.enter_body(world, id.expect("a definition"), args),
            Target::Library(library) => {
                let mut call = Native { world, inst, args, result_type, result, promises };
                match library.call(self, &mut call)? {
                    Some(words) => words,
                    None => {
                        self.call_world(world, callee, args, &bundled, result_type, promises)?
                    }
                }
            }
            _ => self.call_world(world, callee, args, &bundled, result_type, promises)?,
        };
        match self.library.landings.taken.take() {
            Some(landing) => self.return_again(world, landing, 1),
            None => self.finish_call(world, Operand { ty: result_type, shape: result, words }),
        }
    }

    /// Whether the call passes what the function takes. A definition cannot be run otherwise.
    fn check_match(
        &self,
        id: FuncId,
        call: &ir::Call,
        args: &[Operand],
        result: TypeId,
        target: Target,
    ) -> Run<bool> {
        let function = &self.module.functions[id];
        let defined = matches!(target, Target::Defined);
        if call.conv != function.conv && !matches!(target, Target::Intrinsic(_)) {
            return Err(Stop::undefined(WRONG_CONVENTION));
        }
        let ctx = &self.module.ctx;
        let differs = |index: usize| {
            let sets = [call.attrs.param(index), function.attrs.param(index)];
            sets[0] != sets[1]
                && [AttrKind::ByVal, AttrKind::StructRet]
                    .into_iter()
                    .any(|kind| ctx.type_attr(sets[0], kind) != ctx.type_attr(sets[1], kind))
        };
        if defined && (0..function.params.len()).any(differs) {
            // LangRef says only that this "may be undefined".
            return Err(Stop::unsupported("a call whose byval or sret is not its callee's"));
        }
        // C calls a function that has no prototype as if it were variadic.
        let fits = call.signature == function.signature
            || result == function.result
                && args.iter().map(|arg| arg.ty).eq(function.params.iter().map(|param| param.ty));
        if !fits && (defined || matches!(target, Target::Intrinsic(_))) {
            return Err(Stop::unsupported("a call whose type is not its callee's"));
        }
        Ok(fits)
    }

    fn copy_byval_arguments(&mut self, args: &mut [Operand], attrs: Attributes<'_>) -> Run<()> {
        let ctx = &self.module.ctx;
        for (index, arg) in args.iter_mut().enumerate() {
            let sets = attrs.param(index).into_iter().filter(|&set| set != AttrsId::EMPTY);
            if let Some(ty) = sets.clone().find_map(|set| ctx.type_attr(set, AttrKind::ByVal)) {
                let footprint = self.types.footprint(ty)?;
                let align = sets.filter_map(|set| ctx.int_attr(set, AttrKind::Align)).max();
                let (size, align) = (footprint.alloc_size, align.unwrap_or(footprint.align));
                let copy = self.allocate(Origin::Stack, size, align, Fill::Zero)?;
                self.copy_bytes(copy, arg.words[0], size)?;
                arg.words[0] = copy;
            }
        }
        Ok(())
    }

    fn push_frame(
        &mut self,
        function: Option<FuncId>,
        stack_objects: u32,
        native: bool,
    ) -> Run<()> {
        if self.stack.frames.len() >= self.limits.call_depth as usize {
            return Err(Stop::limit(Limit::CallDepth));
        }
        if self.audit.is_some() {
            self.audit_call();
        }
        let base = self.stack.frames.last().map_or(0, |frame| frame.top);
        self.stack.frames.push(Frame {
            function: function.map_or(NOWHERE, |id| id.index() as u32),
            base,
            top: base,
            caller_pc: self.stack.pc,
            result: 0,
            stack_objects,
            scoped: false,
            native,
        });
        self.scope_top_frame();
        Ok(())
    }

    /// Puts in force what the newest frame and its parameters promise.
    fn bind(
        &mut self,
        id: Option<FuncId>,
        target: Target,
        args: &mut [Operand],
        attrs: Attributes<'_>,
        mut promises: Promises,
    ) -> Run<()> {
        let [argument, other, errno] = [Location::Argument, Location::Other, Location::Errno]
            .map(|at| promises.memory.get(at));
        if let Target::Library(library) = target {
            // The library keeps its own promises, so its pointers stay as they are. Whether it sets
            // errno against a promise is a choice, not a fault.
            promises.memory =
                library.effects(promises.memory.with(Location::Other, argument | other));
            return self.enforce(None, promises);
        }
        self.enforce(id, promises)?;
        let ctx = &self.module.ctx;
        for (index, arg) in args.iter_mut().enumerate() {
            let sets = attrs.param(index);
            if sets
                .iter()
                .any(|&set| set != AttrsId::EMPTY && ctx.has_attr(set, AttrKind::Returned))
            {
                self.promises.scope().returned = Some((index as u32, arg.words.clone()));
            }
            if arg.shape.lane.kind == LaneKind::Pointer {
                for word in &mut arg.words {
                    *word = self.bind_param(
                        *word,
                        index,
                        sets,
                        argument != other || argument != errno,
                    )?;
                }
            }
        }
        for (index, arg) in args.iter().enumerate().take(attrs.params()) {
            let sets = attrs.param(index);
            if arg.shape.lane.kind == LaneKind::Pointer
                && sets.iter().any(|&set| ctx.has_attr(set, AttrKind::Writable))
            {
                let makers = self.makers_at(self.stack.frames.len() as u32);
                self.store_back(arg.words[0], sets).map_err(|stop| {
                    self.blame(stop, "writable", Position::Parameter(index as u32), makers)
                })?;
            }
        }
        let creates_nothing =
            |attr: &Attr| matches!(*attr, Attr::Other(text) if ctx[text] == CREATES_NOTHING);
        if attrs.pick(|list| list.function).iter().any(|&set| ctx[set].iter().any(creates_nothing))
        {
            let mut words = args.iter().flat_map(|arg| &arg.words);
            self.promises.scope().defined_result =
                words.all(|word| !word.is_poison() && !word.varies());
        }
        Ok(())
    }

    fn enter_body(&mut self, world: &mut dyn World, id: FuncId, args: &[Operand]) -> Run<()> {
        let function = &self.module.functions[id];
        self.check_vscale(function.attrs.function)?;
        let body = self.body(id)?;
        let (fixed, extra) = args.split_at(function.params.len());
        if self.module.ctx.signature(function.signature).is_some_and(|signature| signature.variadic)
        {
            let start = self.pack_variadic(extra)?;
            self.promises.scope().variadic = Some(start);
        }
        let base = self.stack.frames.last().expect("its frame").base as usize;
        let top = base + body.frame_size as usize;
        self.stack.regs.reserve(top, &self.memory)?;
        self.stack.frames.last_mut().expect("its frame").top = top as u32;
        let constants = body.constants.of(&self.code.constants);
        self.stack.regs[top - constants.len()..top].copy_from_slice(constants);
        let mut next = base;
        for arg in fixed {
            for &word in &arg.words {
                self.stack.regs[next] = word;
                next += 1;
            }
        }
        self.take_edge(world, body.edge as usize)
    }

    /// The variadic arguments of the function that is executing.
    pub(crate) fn variadic_arguments(&self) -> Run<Reg> {
        (self.own_scope().and_then(|scope| scope.variadic))
            .ok_or_else(|| Stop::undefined("va_start in a function that is not variadic"))
    }

    fn call_world(
        &mut self,
        world: &mut dyn World,
        callee: Callee,
        args: &[Operand],
        bundled: &[Operand],
        result: TypeId,
        promises: Promises,
    ) -> Run<Regs> {
        let mut values = SmallVec::<[_; 4]>::new();
        for arg in args.iter().chain(bundled) {
            arg.words.iter().for_each(|&word| self.note_outliving(word));
            values.push((arg.ty, self.export_value(arg.ty, &arg.words)?));
        }
        let writes = promises.memory.anywhere().contains(ir::ModRef::WRITE);
        if writes || !promises.will_return || !promises.no_unwind {
            self.stop_watching();
        }
        if self.audit.is_some() && promises.memory.anywhere().contains(ir::ModRef::READ) {
            self.audit_unknown_reads();
        }
        if let Some(rounding) = self.environment.rounding_after_calls
            && promises.memory.get(Location::Inaccessible).contains(ir::ModRef::WRITE)
        {
            self.floats.status.rounding = rounding;
        }
        let mut words = args
            .iter()
            .filter(|arg| arg.shape.lane.kind == LaneKind::Pointer)
            .flat_map(|arg| &arg.words);
        if self.memory.outside.is_in_use
            && (!promises.memory.get(Location::Other).is_empty()
                || words.any(|word| self.memory.is_outside(word.bits)))
        {
            return Err(Stop::unsupported(
                "an unknown function that may access memory at integer addresses",
            ));
        }
        self.note_unknown_callee(callee, promises);
        let (args, bundled) = values.split_at(args.len());
        let call = ForeignCall { place: self.place(), callee, args, bundled, result, promises };
        match world.call(self, &call) {
            _ if self.library.landings.taken.is_some() => Ok(Regs::new()),
            Ok(value) => match self.promises.scope().returned.clone() {
                Some((_, argument))
                    if self.types.shape(result)?.words as usize == argument.len() =>
                {
                    Ok(argument)
                }
                _ => Ok(self.import_value(result, &value)?.words),
            },
            Err(stop) => {
                // One from a callback has a stack, and is already in flight.
                if matches!(stop.cause, Cause::Unwind) && stop.stack.is_empty() {
                    exceptions::raise_foreign_exception(self)?;
                }
                Err(stop)
            }
        }
    }

    /// Returns from the newest frame.
    pub(crate) fn finish_call(&mut self, world: &mut dyn World, mut value: Operand) -> Run<()> {
        let frame = *self.stack.frames.last().expect("a call is active");
        let inst = self.inst_at(frame.caller_pc);
        let function = (frame.function != NOWHERE)
            .then(|| &self.module.functions[FuncId::new(frame.function as usize)]);
        if frame.scoped {
            let scope = self.promises.scope();
            if scope.no_return {
                return Err(Stop::undefined("a noreturn function returns"));
            }
            let (defined_result, depth) = (scope.defined_result, self.stack.frames.len() as u32);
            if let Some((index, argument)) = scope.returned.take() {
                self.check_returned(&mut value, argument).map_err(|stop| {
                    self.blame(stop, "returned", Position::Parameter(index), self.makers_at(depth))
                })?;
            }
            for &word in value.words.iter().filter(|_| defined_result) {
                self.require_defined(
                    word,
                    "a nocreateundeforpoison function creates poison or undef",
                )
                .map_err(|stop| self.blame_call(stop, CREATES_NOTHING, depth))?;
            }
            for word in &mut value.words {
                *word = self.unbind_result(*word);
            }
        }
        if let Some(inst) = inst.filter(|inst| !inst.flags.is_empty()) {
            self.end_fast_math_call(inst, &mut value)?;
        }
        self.settle_params(false);
        self.memory.release_stack(frame.stack_objects as usize, self.stack.pc);
        let of_callee = function.filter(|f| f.result == value.ty).map(|function| &function.attrs);
        let attrs = Attributes([inst.and_then(Inst::call).map(|call| &call.attrs), of_callee]);
        let makers = (frame.function, frame.caller_pc);
        let ctx = &self.module.ctx;
        if frame.scoped
            && value.shape.lane.kind == LaneKind::Pointer
            && attrs
                .pick(|list| list.result)
                .iter()
                .any(|&set| ctx.has_attr(set, AttrKind::NoAlias))
        {
            value.words.iter().for_each(|&word| self.note_fresh_result(word));
        }
        self.check_result(&mut value, inst, attrs, makers)?;
        self.pop_frame();
        self.resume_caller(world, frame.caller_pc, value.words)
    }

    fn check_returned(&mut self, value: &mut Operand, argument: Regs) -> Run<()> {
        for (result, argument) in value.words.iter_mut().zip(argument) {
            // Either may stand for the other, so the result is as undefined as the argument.
            if argument.is_poison() || argument.varies() {
                *result = argument;
                continue;
            }
            self.choices.steered |= result.taint() | argument.taint();
            let is_nan = |word: &Reg| word.kind() == Kind::Unspecified;
            if is_nan(result) || is_nan(&argument) {
                self.choices.doubt();
            } else if result.is_poison() || result.varies() || result.bits != argument.bits {
                return Err(Stop::undefined(
                    "the result is not the argument that is marked returned",
                ));
            }
        }
        Ok(())
    }

    fn check_result(
        &mut self,
        value: &mut Operand,
        inst: Option<&Inst>,
        attrs: Attributes<'_>,
        makers: Makers,
    ) -> Run<()> {
        if value.shape.form == Form::Empty {
            return Ok(());
        }
        let [of_call, of_callee] = attrs.pick(|list| list.result);
        self.apply_attributes(value, [of_callee, of_call], inst)
            .map_err(|stop| self.blame(stop, OF_A_VALUE, Position::Result, makers))
    }

    /// Gives the call at `pc` its result, and goes on after it.
    pub(crate) fn resume_caller(
        &mut self,
        world: &mut dyn World,
        pc: u32,
        result: Regs,
    ) -> Run<()> {
        self.stack.pc = pc;
        match self.inst_at(pc) {
            None => {
                self.stack.returned = result;
            }
            Some(inst) => {
                self.set_result(world, &result)?;
                if inst.is_terminator() { self.follow_edge(world, 0)? } else { self.stack.pc += 1 }
            }
        }
        Ok(())
    }
}

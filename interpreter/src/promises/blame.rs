//! Which promise undefined behaviour broke, and where it was made.

use ir::{AttrList, AttrsId, EntityRef, FuncId, Module};

use crate::machine::Machine;
use crate::memory::NOWHERE;
use crate::stop::{Cause, Place, Stop};

/// The attributes and metadata that say what one value may be.
pub(crate) const OF_A_VALUE: &str =
    "noundef nonnull align range nofpclass dereferenceable dereferenceable_or_null sret byref";

/// The rules that are broken wherever the run is, so that the innermost call with the attribute is to blame.
const OF_A_CALL: [(&str, &str); 5] = [
    ("a willreturn function never returns", "willreturn"),
    ("a mustprogress function loops for ever", "mustprogress willreturn"),
    ("an exception leaves a nounwind function", "nounwind"),
    ("a noreturn function returns", "noreturn"),
    ("a nofree function frees older memory", "nofree"),
];

/// A promise that was broken. Most are never shown, so it only says where to look for its text.
#[derive(Clone, Copy, Debug)]
pub struct Promise {
    /// Of the attributes or metadata, separated by spaces.
    names: &'static str,
    position: Position,
    /// The function and the instruction, usually its call, either or both of which made it.
    function: Option<FuncId>,
    inst: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Function,
    Result,
    Parameter(u32),
}

/// A function's index and the `pc` of an instruction, either of which may be [`NOWHERE`].
pub(crate) type Makers = (u32, u32);

impl Promise {
    /// The function and the parameter, if it is `noalias` on one.
    pub fn noalias_parameter(&self) -> Option<(FuncId, usize)> {
        match (self.names, self.position) {
            ("noalias", Position::Parameter(index)) => Some((self.function?, index as usize)),
            _ => None,
        }
    }

    /// Such as "`noalias` on parameter 2 of @f".
    pub fn describe(&self, module: &Module) -> Option<String> {
        let ctx = &module.ctx;
        let is_named = |name: &[u8]| self.names.split(' ').any(|own| own.as_bytes() == name);
        let spell = |list: &AttrList, owner: String| {
            let (set, part): (AttrsId, _) = match self.position {
                Position::Function => (list.function, String::new()),
                Position::Result => (list.result, "the result of ".into()),
                Position::Parameter(index) => {
                    (list.param(index as usize), format!("parameter {} of ", index + 1))
                }
            };
            let named = ctx[set].iter().filter(|attr| is_named(ctx.attr_name(attr).1));
            let texts: Vec<_> = named.map(|attr| ir::print_attr(module, attr)).collect();
            (!texts.is_empty()).then(|| format!("`{}` on {part}{owner}", texts.join(" ")))
        };
        let name = |function: FuncId| ir::print_global(module, function);
        let mut parts = Vec::new();
        parts.extend(self.function.and_then(|id| spell(&module.functions[id].attrs, name(id))));
        if let Some(place) = self.inst {
            let inst = &module.functions[place.function][place.inst];
            let owner = match module.callee(inst) {
                Some(callee) => format!("the call of {} in {}", name(callee), name(place.function)),
                None => format!("the {} in {}", inst.op.keyword(), name(place.function)),
            };
            parts.extend(inst.call().and_then(|call| spell(&call.attrs, owner.clone())));
            for (kind, _) in inst.metadata.0.iter().filter(|_| self.position == Position::Result) {
                if is_named(&ctx[*kind]) {
                    parts.push(format!("`!{}` on {owner}", &ctx[*kind]));
                }
            }
        }
        (!parts.is_empty()).then(|| parts.join(" and "))
    }
}

impl Machine<'_> {
    /// Names the promise behind undefined behaviour that has none yet.
    #[cold]
    pub(crate) fn blame(
        &self,
        mut stop: Box<Stop>,
        names: &'static str,
        position: Position,
        (function, pc): Makers,
    ) -> Box<Stop> {
        if let Cause::Undefined(undefined) = &mut stop.cause {
            let function = (function != NOWHERE).then(|| FuncId::new(function as usize));
            undefined.promise.get_or_insert(Promise {
                names,
                position,
                function,
                inst: self.place_at(pc),
            });
        }
        stop
    }

    /// Those of the active call with this depth, from 1.
    pub(crate) fn makers_at(&self, depth: u32) -> Makers {
        let frame = &self.stack.frames[depth as usize - 1];
        (frame.function, frame.caller_pc)
    }

    /// Blames a function attribute of the active call with this depth.
    pub(crate) fn blame_call(&self, stop: Box<Stop>, names: &'static str, depth: u32) -> Box<Stop> {
        self.blame(stop, names, Position::Function, self.makers_at(depth))
    }

    pub(crate) fn blame_param(
        &self,
        stop: Box<Stop>,
        names: &'static str,
        param: u32,
    ) -> Box<Stop> {
        let param = &self.memory.params[param];
        self.blame(stop, names, param.position, param.makers)
    }

    /// Blames metadata of the instruction that is executing.
    pub(crate) fn blame_metadata(&self, stop: Box<Stop>, names: &'static str) -> Box<Stop> {
        self.blame(stop, names, Position::Result, (NOWHERE, self.stack.pc))
    }

    pub(crate) fn blame_by_rule(&self, stop: Box<Stop>) -> Box<Stop> {
        let Cause::Undefined(undefined) = &stop.cause else { return stop };
        let Some(&(_, names)) = OF_A_CALL.iter().find(|row| row.0 == undefined.rule) else {
            return stop;
        };
        let ctx = &self.module.ctx;
        let has_it = |&depth: &u32| {
            let (function, pc) = self.makers_at(depth);
            let own = (function != NOWHERE)
                .then(|| &self.module.functions[FuncId::new(function as usize)].attrs);
            let of_call = self.inst_at(pc).and_then(ir::Inst::call).map(|call| &call.attrs);
            let mut attrs = own.into_iter().chain(of_call).flat_map(|list| &ctx[list.function]);
            attrs.any(|attr| names.split(' ').any(|name| name.as_bytes() == ctx.attr_name(attr).1))
        };
        match (1..=self.stack.frames.len() as u32).rev().find(has_it) {
            Some(depth) => self.blame_call(stop, names, depth),
            None => stop,
        }
    }
}

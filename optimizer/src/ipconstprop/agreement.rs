//! Finds the parameters on which all calls agree, and the results on which all returns agree.
//!
//! Each question walks its list of sites once. At a value that is no constant yet it waits until
//! that value is replaced, so the fixed point is reached without going over anything twice.

use std::collections::VecDeque;

use ir::{AttrKind, AttrList, ConstId, Constant, FuncId, InstId, Module, Op, SecondaryMap, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Calls, faults};
use crate::analysis::CallSite;
use crate::attributes::is_special_parameter;
use crate::report::Run;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Parameter(u32),
    Result,
    /// One field of a struct result.
    Field(u32),
}

/// What stands for each parameter and instruction that has been replaced.
pub(super) struct Replacements(pub(super) SecondaryMap<FuncId, FxHashMap<Value, Value>>);

impl Replacements {
    /// Follows replacements to their end, and shortens the way for the next time.
    fn resolve(&mut self, function: FuncId, mut value: Value) -> Value {
        let map = &mut self.0[function];
        let end = std::iter::successors(Some(value), |value| map.get(value).copied())
            .last()
            .unwrap_or(value);
        while value != end {
            value = map.insert(value, end).unwrap_or(end);
        }
        end
    }
}

struct Walk {
    function: FuncId,
    question: Question,
    /// The number of sites that agree so far.
    cursor: usize,
    agreed: Option<Value>,
    /// Whether a `ret` gave undef, which anything but poison refines.
    saw_undef: bool,
    closed: bool,
}

/// The instructions of one function that the walks visit.
#[derive(Clone, Default)]
struct Sites {
    returned: SmallVec<[Value; 2]>,
    /// The `extractvalue`s of a whole field, by the call that they read.
    extractions: FxHashMap<InstId, SmallVec<[(u32, InstId); 2]>>,
}

pub(super) struct Solver<'a> {
    module: &'a mut Module,
    calls: &'a Calls,
    run: Run<'a>,
    sites: SecondaryMap<FuncId, Sites>,
    walks: Vec<Walk>,
    ready: VecDeque<usize>,
    waiting: SecondaryMap<FuncId, FxHashMap<Value, SmallVec<[usize; 2]>>>,
    replacements: Replacements,
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        module: &'a mut Module,
        calls: &'a Calls,
        questions: Vec<(FuncId, Question)>,
        run: Run<'a>,
    ) -> Self {
        let functions = module.functions.id_limit();
        let mut sites: SecondaryMap<FuncId, Sites> = SecondaryMap::with_capacity(functions);
        for (id, function) in module.functions.iter() {
            for (inst_id, inst) in function.instructions() {
                match (&inst.op, &inst.operands[..]) {
                    (Op::Ret, &[value]) => sites[id].returned.push(value),
                    (Op::ExtractValue(path), &[Value::Inst(call)]) if path.len() == 1 => {
                        sites[id].extractions.entry(call).or_default().push((path[0], inst_id));
                    }
                    _ => {}
                }
            }
        }
        let start = |(function, question)| Walk {
            function,
            question,
            cursor: 0,
            agreed: None,
            saw_undef: false,
            closed: false,
        };
        let walks: Vec<_> = questions.into_iter().map(start).collect();
        let ready = (0..walks.len()).collect();
        Self {
            module,
            calls,
            run,
            sites,
            walks,
            ready,
            waiting: SecondaryMap::with_capacity(functions),
            replacements: Replacements(SecondaryMap::with_capacity(functions)),
        }
    }

    pub(super) fn solve(mut self) -> Replacements {
        while let Some(index) = self.ready.pop_front() {
            match self.walks[index] {
                Walk { closed: true, .. } => {}
                Walk { question: Question::Parameter(parameter), .. } => {
                    self.walk_calls(index, parameter)
                }
                _ => self.walk_returns(index),
            }
        }
        for walk in self.walks.iter().filter(|walk| !walk.closed) {
            self.run.refused(self.module, walk.function, || match walk.question {
                Question::Parameter(index) => {
                    format!("parameter {index}: the calls do not all pass one constant by value")
                }
                Question::Result => {
                    "its result: it is not always one constant or one parameter".to_owned()
                }
                Question::Field(index) => format!(
                    "field {index} of its result: it is not always one constant or one parameter"
                ),
            });
        }
        for function in self.module.functions.ids() {
            for value in self.replacements.0[function].keys().copied().collect::<Vec<_>>() {
                self.replacements.resolve(function, value);
            }
        }
        self.replacements
    }

    fn walk_calls(&mut self, index: usize, parameter: u32) {
        let function = self.walks[index].function;
        if self.is_special(&self.module.functions[function].attrs, parameter) {
            return;
        }
        while let Some(&site) = self.calls[function].get(self.walks[index].cursor) {
            let Some(argument) = self.argument(site, parameter) else { return };
            let any = self.run.planted(&faults::RECURSION);
            match self.replacements.resolve(site.caller, argument) {
                Value::Arg(passed) if site.caller == function && (passed == parameter || any) => {}
                constant @ Value::Const(_)
                    if *self.walks[index].agreed.get_or_insert(constant) == constant => {}
                other => return self.wait(index, site.caller, other),
            }
            self.walks[index].cursor += 1;
        }
        self.walks[index].closed = true;
        // With no call from outside itself, the function never runs.
        let ty = self.module.functions[function].params[parameter as usize].ty;
        let value = self.walks[index].agreed.unwrap_or_else(|| self.module.ctx.undef(ty).into());
        self.replace(function, Value::Arg(parameter), value);
    }

    fn walk_returns(&mut self, index: usize) {
        let Walk { function, question, agreed, .. } = self.walks[index];
        let mut agreed = agreed.map(|value| self.replacements.resolve(function, value));
        while let Some(&returned) = self.sites[function].returned.get(self.walks[index].cursor) {
            let value = match question {
                Question::Field(field) => self.field(function, returned, field),
                _ => Ok(self.replacements.resolve(function, returned)),
            };
            match value {
                Ok(Value::Const(constant))
                    if self.module.ctx[constant].kind == Constant::Poison => {}
                Ok(Value::Const(constant)) if self.module.ctx[constant].kind == Constant::Undef => {
                    self.walks[index].saw_undef = true
                }
                Ok(value @ (Value::Const(_) | Value::Arg(_)))
                    if *agreed.get_or_insert(value) == value => {}
                Ok(other) | Err(other) => {
                    self.walks[index].agreed = agreed;
                    // A parameter and a constant may yet turn out the same.
                    return agreed
                        .into_iter()
                        .chain([other])
                        .for_each(|value| self.wait(index, function, value));
                }
            }
            self.walks[index].cursor +=
                if self.run.planted(&faults::FIRST_RETURN) { u32::MAX as usize } else { 1 };
        }
        self.walks[index].agreed = agreed;
        match agreed {
            Some(Value::Arg(parameter))
                if self.is_special(&self.module.functions[function].attrs, parameter) => {}
            Some(value) if self.walks[index].saw_undef && self.may_be_poison(function, value) => {
                self.wait(index, function, value)
            }
            _ => {
                self.walks[index].closed = true;
                self.forward_result(function, question, agreed);
            }
        }
    }

    /// A field of a struct value, or else the value that hides it.
    fn field(
        &mut self,
        function: FuncId,
        mut aggregate: Value,
        field: u32,
    ) -> Result<Value, Value> {
        // Unreachable code may insert into itself.
        for _ in 0..=self.module.functions[function].insts.len() {
            aggregate = self.replacements.resolve(function, aggregate);
            let inst = match aggregate {
                Value::Const(constant) => {
                    return self
                        .module
                        .ctx
                        .element(constant, field.into())
                        .map(Value::from)
                        .ok_or(aggregate);
                }
                Value::Inst(inst) => &self.module.functions[function][inst],
                Value::Arg(_) => break,
            };
            match &inst.op {
                Op::InsertValue(path) if **path == [field] => {
                    return Ok(self.replacements.resolve(function, inst.operands[1]));
                }
                Op::InsertValue(path) if path[0] != field => aggregate = inst.operands[0],
                _ => break,
            }
        }
        Err(aggregate)
    }

    fn may_be_poison(&self, function: FuncId, value: Value) -> bool {
        fn poisonous(ctx: &ir::Context, constant: ConstId) -> bool {
            let kind = &ctx[constant].kind;
            matches!(kind, Constant::Poison | Constant::Expr(_))
                || kind.operands().iter().any(|&part| poisonous(ctx, part))
        }
        let ctx = &self.module.ctx;
        match value {
            Value::Arg(_) if self.run.planted(&faults::UNDEF_RESULT) => false,
            Value::Arg(index) => !ctx.has_attr(
                self.module.functions[function].attrs.param(index as usize),
                AttrKind::NoUndef,
            ),
            Value::Const(constant) => poisonous(ctx, constant),
            Value::Inst(_) => true,
        }
    }

    /// Replaces the result of each call. `agreed` is `None` if no `ret` gives a value.
    fn forward_result(&mut self, function: FuncId, question: Question, agreed: Option<Value>) {
        for &site in &self.calls[function] {
            let call = &self.module.functions[site.caller][site.inst];
            // The `ret` after a `musttail` call must return it, and a bundle may use the result unseen.
            if call.is_musttail() && !self.run.planted(&faults::MUSTTAIL)
                || call.bundles().next().is_some()
            {
                self.run.refused(self.module, site.caller, || {
                    "the result of a call that is musttail or has bundles".to_owned()
                });
                continue;
            }
            let readers: SmallVec<[InstId; 2]> = match question {
                Question::Field(field) => {
                    let extractions =
                        self.sites[site.caller].extractions.get(&site.inst).into_iter().flatten();
                    extractions
                        .filter(|extraction| extraction.0 == field)
                        .map(|extraction| extraction.1)
                        .collect()
                }
                _ => [site.inst].into_iter().collect(),
            };
            for reader in readers {
                let value = match agreed {
                    Some(Value::Arg(parameter)) => self.argument(site, parameter),
                    None => Some(
                        self.module.ctx.undef(self.module.functions[site.caller][reader].ty).into(),
                    ),
                    constant => constant,
                };
                value.into_iter().for_each(|value| self.replace(site.caller, reader.into(), value));
            }
        }
    }

    /// What the callee's parameter holds, unless the call passes a copy.
    fn argument(&self, site: CallSite, parameter: u32) -> Option<Value> {
        let inst = &self.module.functions[site.caller][site.inst];
        (!self.is_special(&inst.call()?.attrs, parameter)).then(|| inst.args()[parameter as usize])
    }

    fn is_special(&self, attrs: &AttrList, parameter: u32) -> bool {
        is_special_parameter(&self.module.ctx, attrs.param(parameter as usize))
            && !self.run.planted(&faults::BYVAL)
    }

    fn wait(&mut self, index: usize, function: FuncId, value: Value) {
        if !matches!(value, Value::Const(_)) {
            let waiting = self.waiting[function].entry(value).or_default();
            if waiting.last() != Some(&index) {
                waiting.push(index);
            }
        }
    }

    fn replace(&mut self, function: FuncId, old: Value, new: Value) {
        let new = self.replacements.resolve(function, new);
        // In unreachable code a call may be its own argument.
        if new != old {
            self.replacements.0[function].insert(old, new);
            self.ready.extend(self.waiting[function].remove(&old).into_iter().flatten());
        }
    }
}

//! `norecurse`: the function is never inside a cycle of the dynamic call graph. So while it runs,
//! neither it nor any function that was active when it was called may be called again.

use ir::{AttrKind, EntityRef, FuncId, Inst};

use crate::machine::Machine;
use crate::memory::NOWHERE;
use crate::stack::Target;
use crate::stop::{Run, Stop};

#[derive(Default)]
pub(super) struct Recursion {
    /// By function: the depth of the `norecurse` call during which it must not be called, or 0.
    barred_by: Vec<u32>,
    /// Those functions in order, each with the key by which the fast path could call it before.
    pub barred: Vec<(usize, u32)>,
    /// By function, once known: whether it may call one that does not promise `norecurse` itself.
    calls_freely: Vec<Option<bool>>,
}

impl Recursion {
    pub fn new(functions: usize) -> Recursion {
        Recursion {
            barred_by: vec![0; functions],
            barred: Vec::new(),
            calls_freely: vec![None; functions],
        }
    }
}

impl Machine<'_> {
    /// Checks the call of the newest frame, and puts its own promise in force.
    pub(super) fn check_recursion(&mut self, function: FuncId, promised: bool) -> Run<()> {
        let by = self.promises.recursion.barred_by[function.index()];
        if by != 0 {
            let rule = match self.makers_at(by).0 as usize == function.index() || promised {
                true => "a norecurse function is called while it runs",
                false => "a norecurse function is inside a cycle of calls",
            };
            return Err(self.blame_call(Stop::undefined(rule), "norecurse", by));
        }
        if !promised {
            return Ok(());
        }
        // Decoding it later would give it a key again.
        if !self.module.functions[function].is_declaration() {
            self.body(function)?;
        }
        // A cycle through it also passes through one of its callees, which may see to it.
        let depth = self.stack.frames.len();
        let first = match self.calls_freely(function) {
            true => std::mem::replace(&mut self.promises.scope().frames_barred, depth),
            false => depth - 1,
        };
        self.fuel.charge((depth - first) as u64 / 8)?;
        let recursion = &mut self.promises.recursion;
        for frame in self.stack.frames[first..].iter().filter(|frame| frame.function != NOWHERE) {
            let index = frame.function as usize;
            if recursion.barred_by[index] == 0 {
                recursion.barred_by[index] = depth as u32;
                recursion.barred.push((index, std::mem::take(&mut self.code.bodies[index].key)));
            }
        }
        Ok(())
    }

    /// Allows calls of the barred functions past the first `kept` again.
    #[inline]
    pub(super) fn allow_recursion(&mut self, kept: usize) {
        let recursion = &mut self.promises.recursion;
        while recursion.barred.len() > kept {
            let (index, key) = recursion.barred.pop().expect("it is not empty");
            recursion.barred_by[index] = 0;

            self.code.bodies[index].key = key;
        }
    }

    fn calls_freely(&mut self, id: FuncId) -> bool {
        if let Some(known) = self.promises.recursion.calls_freely[id.index()] {
            return known;
        }
        let module = self.module;
        let mut is_free = |inst: &Inst| {
            let Some(callee) = module.callee(inst) else { return inst.call().is_some() };
            let function = &module.functions[callee];
            match function.is_declaration().then(|| self.target(callee)) {
                Some(Target::Intrinsic(_)) => false,
                _ => !module.ctx.has_attr(function.attrs.function, AttrKind::NoRecurse),
            }
        };
        let function = &module.functions[id];
        let free =
            function.is_declaration() || function.instructions().any(|(_, inst)| is_free(inst));
        *self.promises.recursion.calls_freely[id.index()].insert(free)
    }
}

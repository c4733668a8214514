//! Calls of unknown functions. The n-th call does the same in both modules, if all before it match.

use ir::{AttrKind, ModRef, print_type};

use super::attributes::{Position, Role};
use super::calls::{Site, convention};
use super::memory::Source;
use super::{Point, Run};
use crate::term::Term;
use crate::value::{Encoded, Kind, Lane, Lanes, kinds};
use crate::world::result_name;

pub(crate) struct Event<'a> {
    pub point: Point<'a>,
    /// The callee, then the arguments.
    pub values: Lanes<'a>,
    pub kinds: Vec<Kind>,
    /// What the target must leave as it is.
    pub form: (Vec<String>, ir::MemoryEffects),
    /// What it may drop.
    pub promises: Vec<String>,
    /// Whether the callee, or the world when it unwinds, may read memory.
    pub sees_memory: bool,
    /// Whether each shared stack slot is alive.
    pub slots: Vec<(u64, Term<'a>)>,
}

impl<'a> Run<'a> {
    pub(super) fn call_unknown(
        &mut self,
        callee: Lane<'a>,
        call: &ir::Call,
        mut site: Site<'a>,
        builtin_bans: Vec<String>,
    ) -> Encoded<Lanes<'a>> {
        let (module, terms) = (self.module, self.terms);
        self.gap_if(callee.object.is(0) & !callee.bits.is(0), "a call of an integer address");
        self.undefined_if(callee.object.is(0));
        self.pass(&mut site)?;
        let signature = &site.signature;
        let has = |kind| signature.has(Position::Function, kind);
        self.check_unknown_call(signature, &site.args);
        self.keep_state()?;

        let values = [&[callee], &site.args.concat()[..]].concat();
        values.iter().for_each(|&lane| self.keep_private(lane, terms.bool(true)));
        let mut form = signature.abi()?;
        form.extend(builtin_bans);
        form.push(convention(module, call.conv));
        form.extend(
            [call.signature].iter().chain(&site.types).map(|&ty| print_type(&module.ctx, ty)),
        );
        let slots = Vec::from_iter(self.shared_slots());
        let mut promises = signature.listed(&[Role::Checked, Role::Given, Role::Unchecked])?;
        promises.retain(|promise| !promise.starts_with("memory("));
        promises.extend((site.is_tail && !slots.is_empty()).then(|| "`tail`".into()));
        let mut all_kinds = vec![Kind::Pointer(self.world.pointer_bits)];
        for &ty in &site.types {
            all_kinds.extend(kinds(module, ty)?);
        }
        let (effects, number) = (signature.effects(), self.calls);
        if self.events.len() >= 1000 {
            return Err("so many calls".into());
        }
        self.events.push(Event {
            point: self.point(),
            values,
            kinds: all_kinds,
            form: (form, effects),
            promises,
            sees_memory: !effects.anywhere().is_empty() || !has(AttrKind::NoUnwind),
            slots,
        });
        if effects.anywhere().contains(ModRef::WRITE) {
            self.log(callee, self.length(0), Source::Call(number));
        }

        let [returns, unwinds] = self.world.ending(number);
        let must_return =
            has(AttrKind::WillReturn) || self.active.iter().any(|call| call.will_return);
        let cannot_unwind =
            has(AttrKind::NoUnwind) || self.active.iter().any(|call| call.no_unwind);
        let ends_wrongly = unwinds.ite(terms.bool(cannot_unwind), terms.bool(must_return));
        self.undefined_if(returns.ite(terms.bool(has(AttrKind::NoReturn)), ends_wrongly));
        (self.path, self.calls) = (self.path & returns, number + number.like(1u8));

        let lanes = kinds(module, site.result)?.into_iter().enumerate().map(|(index, kind)| {
            let name = result_name(index, kind);
            self.world.scalar(&name, &[number], kind, false).seen_by(self.choose, &name)
        });
        let lanes = lanes.collect();
        self.constrain(signature.at(Position::Result), site.result, lanes)
    }
}

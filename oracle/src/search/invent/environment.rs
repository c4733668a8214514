//! The hardware's part of an input, as far as the modules can see it.

use std::num::NonZeroU16;

use interpreter::math::Direction;
use interpreter::{Denormals, Environment, allows_rewrites, vscale_range};
use ir::{AttrKind, EntityRef, Module, Type, TypeId};

use super::{Extremity, Inventor};
use crate::pair::changes::Changes;
use crate::pair::interface::{Entry, SOURCE, TARGET};

/// The parts of the environment that either module's behaviour may depend on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visible {
    vscale: bool,
    rounding: bool,
    denormals: bool,
    rewrites: bool,
}

impl Visible {
    pub fn is_any(self) -> bool {
        self.vscale || self.rounding || self.denormals || self.rewrites
    }

    pub fn of(modules: [&Module; 2], changes: &Changes) -> Self {
        let mut visible = Self::default();
        for module in modules {
            let ctx = &module.ctx;
            let mut types = (0..ctx.type_count()).map(TypeId::new);
            visible.vscale |=
                types.any(|ty| matches!(ctx[ty], Type::Vector { scalable: true, .. }));
            for (id, function) in module.functions.iter() {
                let attrs = function.attrs.function;
                let is_dynamic = |key: &str| {
                    let modes = ctx.string_attr(attrs, key);
                    modes.is_some_and(|modes| ctx[modes].windows(7).any(|mode| mode == b"dynamic"))
                };
                visible.vscale |=
                    module.is_intrinsic(id, "llvm.vscale") || vscale_range(ctx, attrs).is_some();
                visible.rounding |= ctx.has_attr(attrs, AttrKind::StrictFp);
                visible.denormals |=
                    is_dynamic("denormal-fp-math") || is_dynamic("denormal-fp-math-f32");
            }
        }
        let target = modules[TARGET];
        visible.rewrites = changes.blocks[TARGET].iter().any(|&(function, block)| {
            let function = &target.functions[function];
            function[block].insts.iter().any(|&inst| allows_rewrites(&target.ctx, &function[inst]))
        });
        visible
    }
}

impl Inventor<'_> {
    pub(super) fn environment(&mut self, entry: &Entry) -> Environment {
        let (visible, mut environment) = (self.dictionary.visible, Environment::default());
        if visible.vscale {
            let source = self.interface.modules[SOURCE];
            let range = vscale_range(&source.ctx, source.functions[entry.source].attrs.function);
            let (least, most) = range.unwrap_or((1, u16::MAX));
            let vscale = least.saturating_mul(self.rng.among([1, 1, 2, 2, 4, 4, 8, 16]));
            environment.vscale = NonZeroU16::new(vscale.min(most));
        }
        if visible.rounding && self.rng.percent(60) {
            environment.rounding = self.rng.among(Direction::ALL);
            if self.dictionary.calls_unknown && self.rng.percent(50) {
                environment.rounding_after_calls = Some(self.rng.among(Direction::ALL));
            }
        }
        if visible.denormals {
            environment.denormal_inputs = self.rng.among(Denormals::ALL);
            environment.denormal_results = self.rng.among(Denormals::ALL);
        }
        environment.rewrites =
            visible.rewrites && self.extremity > Extremity::Ordinary && self.rng.percent(30);
        environment
    }
}

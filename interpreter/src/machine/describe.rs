//! Values and objects as text for people.

use ir::{Type, TypeId};
use num_bigint::{BigInt, BigUint};

use super::Machine;
use crate::bits::signed;
use crate::object::{ObjectInfo, Origin};
use crate::types::{Form, Lane, LaneKind};
use crate::undef::Set;
use crate::value::{Content, Pointer, Word};

impl Machine<'_> {
    /// A value that this machine gave out, as text such as `{1, <true, poison>}`.
    pub fn describe_value(&self, ty: TypeId, mut words: &[Word]) -> String {
        let ctx = &self.module.ctx;
        match self.types.known_shape(ty) {
            Some(shape) if shape.form == Form::Scalar => return self.describe(shape.lane, words),
            _ if words.is_empty() => return "{}".into(),
            _ => {}
        }
        let members: Vec<String> = (0..ctx.element_count(ty).unwrap_or(words.len() as u64))
            .filter_map(|index| {
                let member = ctx.element_type(ty, index)?;
                let own = words.split_off(..self.types.known_shape(member)?.words as usize)?;
                Some(self.describe_value(member, own))
            })
            .collect();
        match ctx[ty] {
            Type::Vector { .. } => format!("<{}>", members.join(", ")),
            Type::Array { .. } => format!("[{}]", members.join(", ")),
            _ => format!("{{{}}}", members.join(", ")),
        }
    }

    /// A scalar as text, such as `-3`, `@table+8` or `poison`.
    pub fn describe(&self, lane: Lane, words: &[Word]) -> String {
        let mut number = BigUint::ZERO;
        for word in words.iter().rev() {
            let bits = match &word.content {
                &Content::Bits(bits) => bits,
                Content::Poison => return "poison".into(),
                Content::Undef if words.iter().all(|word| word.content == Content::Undef) => {
                    return "undef".into();
                }
                Content::Undef | Content::Set(_) if words.len() > 1 => {
                    return "partly undef".into();
                }
                Content::Undef => return "undef".into(),
                Content::Set(set) => return describe_set(set),
                Content::Unspecified(partial) if partial.is_float => {
                    let sign = [(partial.set, "-"), (partial.clear, "+")]
                        .into_iter()
                        .find(|known| known.0 & partial.sign != 0);
                    return format!("{}NaN", sign.map_or("", |known| known.1));
                }
                Content::Unspecified(partial) if partial.some == 0 && partial.set == 0 => {
                    let how = if partial.range.1 == partial.bits { "most" } else { "least" };
                    return format!("at {how} {}", partial.bits);
                }
                Content::Unspecified(partial) if partial.set != 0 => return "negative".into(),
                Content::Unspecified(partial) if partial.clear != 0 => return "positive".into(),
                Content::Unspecified(_) => return "nonzero".into(),
                &Content::Pointer(pointer) => return self.describe_pointer(pointer),
            };
            number = number << 64 | BigUint::from(bits);
        }
        match lane.kind {
            LaneKind::Int if lane.width == 1 => number.bit(0).to_string(),
            LaneKind::Int if number.bit(u64::from(lane.width - 1)) => {
                (BigInt::from(number) - (BigInt::from(1) << lane.width)).to_string()
            }
            LaneKind::Int => number.to_string(),
            LaneKind::Pointer if number.bits() == 0 => "null".into(),
            LaneKind::Pointer => format!("{number:#x}"),
            LaneKind::Float(format) => {
                let bits = u128::try_from(number).unwrap_or_default();
                let near = format.to_f64(bits);
                match format {
                    _ if format.is_nan(bits) => format!("NaN({bits:#x})"),
                    _ if format.from_f64(near) != bits => format!("{near:?} ({bits:#x})"),
                    crate::math::Format::Single => format!("{:?}", near as f32),
                    _ => format!("{near:?}"),
                }
            }
        }
    }

    fn describe_pointer(&self, pointer: Pointer) -> String {
        let object = self.object(pointer.object);
        let name = self.describe_object(&object);
        if pointer.offset == 0 { name } else { format!("{name}{:+}", pointer.offset) }
    }

    /// A short name for an object, such as `@table` or `stack(%slot)`.
    pub fn describe_object(&self, object: &ObjectInfo) -> String {
        let module = self.module;
        let made_by =
            object.allocated_at.and_then(|place| module.functions[place.function][place.inst].name);
        let named = |kind: &str| {
            made_by.map_or(kind.into(), |name| format!("{kind}(%{})", &module.ctx[name]))
        };
        match object.origin {
            Origin::Variable(id) => format!("@{}", module.name_of(id)),
            Origin::Function(id) => format!("@{}", module.name_of(id)),
            Origin::Block(function, _) => format!("blockaddress(@{})", module.name_of(function)),
            Origin::Buffer(key) => format!("buffer{key}"),
            Origin::Callback(key) => format!("callback{key}"),
            Origin::Outside => format!("{:#x}", object.address),
            Origin::Errno => "errno".into(),
            Origin::Library(name) => name.into(),
            Origin::Stack => named("stack"),
            Origin::Heap => named("heap"),
        }
    }
}

fn describe_set(set: &Set) -> String {
    if set.is_mask() {
        return format!("{:#x} with undef bits {:#x}", set.bounds.fixed, set.bounds.free);
    }
    let shown: Vec<_> =
        set.members.iter().take(4).map(|&bits| signed(bits, set.width).to_string()).collect();
    let whole = set.all_values(4).is_some_and(|values| values.len() == shown.len());
    format!("any of {}{}", shown.join(", "), if whole { "" } else { ", ..." })
}

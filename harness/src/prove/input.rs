//! A solver's model as an ordinary input, by way of the form in which inputs are stored.

use ir::{FloatKind, FuncId, GlobalId, Module};
use oracle::Input;
use prover::{Kind, Model, Object, Scalar};
use serde_json::{Value, json};

/// An object of the model that is larger is cut to this size.
const LARGEST_BUFFER: u64 = 1 << 14;

/// The inputs that come closest to the model. A run numbers the target's choices in its own way, so
/// those are tried with and without.
pub(super) fn inputs(source: &Module, entry: FuncId, model: &Model) -> Vec<Input> {
    let is_buffer = |object: &Object| object.global.is_none() && !object.is_errno;
    let buffers = || model.objects.iter().filter(|entry| is_buffer(entry.1));
    let name = |global| oracle::symbol_of(source, global).to_string();
    let scalar = |kind: Kind, scalar: &Scalar| {
        let value = match scalar {
            Scalar::Bits(bits) => {
                let low = bits
                    .iter_u64_digits()
                    .take(2)
                    .rev()
                    .fold(0u128, |high, word| high << 64 | u128::from(word));
                json!({ "bits": format!("{low:#x}") })
            }
            Scalar::Undef => json!("undef"),
            Scalar::Poison => json!("poison"),
            Scalar::Pointer(id, offset) => {
                match (model.objects[id].global, buffers().position(|entry| entry.0 == id)) {
                    (Some(global), _) => json!({ "global": [name(global), offset] }),
                    (None, Some(index)) => json!({ "buffer": [index, offset] }),
                    (None, None) => json!({ "bits": "0x0" }),
                }
            }
        };
        let sort = match kind {
            Kind::Int(width) => json!({ "int": width }),
            Kind::Pointer(width) => json!({ "ptr": width }),
            Kind::Float(kind) => json!(FloatKind::keyword(kind)),
        };
        json!({ "type": sort, "value": value })
    };
    let contents = |object: &Object| {
        let bytes = object.bytes.range(..LARGEST_BUFFER << 10);
        json!({ "cells": Vec::from_iter(bytes.map(|(offset, byte)| json!([offset, scalar(Kind::Int(8), byte)]))) })
    };
    let errno = model
        .objects
        .values()
        .filter(|object| object.is_errno)
        .flat_map(|object| object.bytes.range(..4));
    let errno = errno.fold(0u32, |errno, (&at, byte)| {
        let place = if source.layout.is_big_endian() { 3 - at } else { at };
        let Scalar::Bits(bits) = byte else { return errno };
        errno | bits.iter_u32_digits().next().unwrap_or(0) << (8 * place)
    });
    // The model may give bytes to a constant or an internal variable too, which the world cannot.
    let is_writable = |global| {
        matches!(global, GlobalId::Variable(id) if !source.variables[id].constant)
            && !source.symbol(global).linkage.is_local()
    };
    let globals = model
        .objects
        .values()
        .filter(|object| !object.bytes.is_empty() && object.global.is_some_and(is_writable));
    let answers =
        model.results.iter().map(|(kind, bits)| scalar(*kind, &Scalar::Bits(bits.clone())));
    let mut input = json!({
        "world_version": 2,
        "calls": [{ "entry": name(entry.into()), "args": Vec::from_iter(model.args.iter().map(|arg| scalar(arg.0, &arg.1))) }],
        "buffers": Vec::from_iter(buffers().map(|(_, object)| json!({ "size": object.size.min(LARGEST_BUFFER), "contents": contents(object) }))),
        "globals": Vec::from_iter(globals.filter_map(|object| Some(json!([name(object.global?), contents(object)])))),
        "errno": errno as i32,
        "world": { "answers": Vec::from_iter(answers) },
    });
    let choices = [&[][..], &model.choices];
    let each = choices[..1 + usize::from(!model.choices.is_empty())].iter().map(|choices| {
        input["target_choices"] = Value::from(*choices);
        serde_json::from_value(input.clone()).expect("the stored form of an input")
    });
    each.collect()
}

//! Matrices: vectors that hold one column after another.

use super::vector::{lane_of, malformed, require, transposed};
use crate::machine::{Machine, Operand};
use crate::ops::{Arithmetic, Code, FloatOp, IntOp, Operation};
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::types::{Form, LaneKind, Shape};

/// The last `N` arguments.
fn dimensions<const N: usize>(call: &Native<'_>) -> [usize; N] {
    std::array::from_fn(|index| call.word(call.args.len() - N + index).bits as u32 as usize)
}

fn has_shape(shape: Shape, rows: usize, columns: usize) -> bool {
    shape.form == Form::Vector && rows.checked_mul(columns) == Some(shape.lanes as usize)
}

pub(super) fn transpose(_: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let [rows, columns] = dimensions(call);
    require(has_shape(call.args[0].shape, rows, columns))?;
    transposed(&call.args[..1], columns)
}

pub(super) fn multiply(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let ([rows, inner, columns], lane) = (dimensions(call), call.result.lane);
    let (left, right) = (&call.args[0], &call.args[1]);
    require(has_shape(left.shape, rows, inner) && has_shape(right.shape, inner, columns))?;
    require(
        [left, right].iter().all(|side| side.shape.lane == lane)
            && has_shape(call.result, rows, columns),
    )?;
    let codes = match lane.kind {
        LaneKind::Int => {
            [Arithmetic::Add, Arithmetic::Mul].map(|op| Code::Int(IntOp::Wrapping(op)))
        }
        LaneKind::Float(_) => [FloatOp::Add, FloatOp::Mul].map(Code::Float),
        LaneKind::Pointer => return Err(malformed()),
    };
    let [add, multiply] =
        codes.map(|code| Operation { code, flags: call.flags(), input: lane, output: lane });
    machine.fuel.charge((rows * inner * columns) as u64)?;
    let mut words = Regs::new();
    for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
        let factors = |at: usize| [left.lane(at * rows + row), right.lane(column * inner + at)];
        let mut sum = machine.apply(&multiply, &factors(0))?;
        for at in 1..inner {
            let product = machine.apply(&multiply, &factors(at))?;
            sum = machine.apply(&add, &[&sum, &product])?;
        }
        words.extend(sum);
    }
    Ok(words)
}

/// The pointer to each element. `args` are the pointer, the stride in elements, and whether it is volatile.
fn elements(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    args: &[Operand],
    matrix: ir::TypeId,
) -> Run<Vec<Reg>> {
    let ([rows, columns], shape) = (dimensions(call), machine.types.shape(matrix)?);
    require(has_shape(shape, rows, columns) && args[0].shape.lane.kind == LaneKind::Pointer)?;
    let stride = machine.require_size(&args[1].words)?;
    let size = machine.types.footprint(machine.module.ctx.scalar_type(matrix))?.alloc_size;
    if args[2].words[0].bits != 0 || stride < rows as u64 || 8 * size != shape.lane.width.into() {
        return Err(Stop::unsupported("a matrix access that is volatile, overlapping or padded"));
    }
    let offset =
        |index: u64| (index / rows as u64).wrapping_mul(stride).wrapping_add(index % rows as u64);
    Ok((0..shape.lanes.into())
        .map(|index| args[0].words[0].offset(offset(index).wrapping_mul(size)))
        .collect())
}

pub(super) fn load(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (element, mut words) = (machine.module.ctx.scalar_type(call.result_type), Regs::new());
    for pointer in elements(machine, call, call.args, call.result_type)? {
        words.extend(machine.load_value(pointer, element, 1)?);
    }
    Ok(words)
}

pub(super) fn store(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let matrix = &call.args[0];
    for (index, pointer) in
        elements(machine, call, &call.args[1..], matrix.ty)?.into_iter().enumerate()
    {
        machine.store_value(pointer, &lane_of(machine, matrix, index), 1)?;
    }
    Ok(Regs::new())
}

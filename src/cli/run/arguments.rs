//! The values of `--arg`: constants in LLVM's spelling, without their types.

use interpreter::math::{self, Format};
use interpreter::{Lane, LaneKind, Machine, Value, Word};
use ir::FuncId;

pub fn parse(
    machine: &mut Machine<'_>,
    function: FuncId,
    texts: &[String],
) -> Result<Vec<Value>, String> {
    let module = machine.module();
    let params = &module.functions[function].params;
    let type_name = |param: &ir::Param| ir::print_type(&module.ctx, param.ty);
    if params.len() != texts.len() {
        let types: Vec<String> = params.iter().map(type_name).collect();
        let (name, given) = (module.name_of(function), texts.len());
        return Err(format!(
            "@{name} takes ({}), one --arg for each, but got {given}",
            types.join(", ")
        ));
    }
    let value = |(param, text): (&ir::Param, &String)| {
        let lanes = machine.lanes(param.ty).map_err(|stop| stop.cause.to_string())?;
        parse_value(machine, &lanes, text)
            .ok_or_else(|| format!("`{text}` is not a value of type {}", type_name(param)))
    };
    params.iter().zip(texts).map(value).collect()
}

/// A vector or aggregate is its scalars in order, in any brackets.
fn parse_value(machine: &mut Machine<'_>, lanes: &[Lane], text: &str) -> Option<Value> {
    let separates = |c: char| "<>[]{}, ".contains(c);
    let mut scalars: Vec<&str> = match lanes {
        [_] if text.starts_with('@') => vec![text],
        _ => text.split(separates).filter(|part| !part.is_empty()).collect(),
    };
    if let [whole @ ("undef" | "poison" | "zeroinitializer")] = scalars[..] {
        scalars = vec![whole; lanes.len()];
    }
    (scalars.len() == lanes.len()).then_some(())?;
    let mut value = Value::new();
    for (&lane, text) in lanes.iter().zip(scalars) {
        value.extend(parse_scalar(machine, lane, text)?);
    }
    Some(value)
}

fn parse_scalar(machine: &mut Machine<'_>, lane: Lane, text: &str) -> Option<Vec<Word>> {
    let words = match (text, lane.kind) {
        ("undef", _) => return Some(vec![Word::UNDEF; lane.words()]),
        ("poison", _) => return Some(vec![Word::POISON; lane.words()]),
        ("zeroinitializer", _) | ("null", LaneKind::Pointer) => vec![0; lane.words()],
        ("true" | "false", LaneKind::Int) if lane.width == 1 => vec![(text == "true").into()],
        (_, LaneKind::Int) => parse_integer(text, lane)?,
        (_, LaneKind::Float(format)) => {
            let bits = parse_float(text, format)?;
            [bits as u64, (bits >> 64) as u64][..lane.words()].to_vec()
        }
        (_, LaneKind::Pointer) => {
            let global = machine.module().find_global(text.strip_prefix('@')?)?;
            return Some(vec![Word::pointer(machine.address_of(global).ok()?)]);
        }
    };
    Some(words.into_iter().map(Word::bits).collect())
}

/// Decimal or `0x` hexadecimal, in the signed or the unsigned range.
fn parse_integer(text: &str, lane: Lane) -> Option<Vec<u64>> {
    let (negative, digits) = text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |digits| (16, digits));
    let number = num_bigint::BigUint::parse_bytes(digits.as_bytes(), radix)?;
    let modulus = num_bigint::BigUint::from(1u8) << lane.width;
    let fits = if negative { &number << 1 <= modulus } else { number < modulus };
    let bits = fits.then(|| if negative { (&modulus - number) % &modulus } else { number })?;
    Some(bits.iter_u64_digits().chain(std::iter::repeat(0)).take(lane.words()).collect())
}

fn parse_float(text: &str, format: Format) -> Option<u128> {
    let Some(hex) = text.strip_prefix("0x") else {
        return Some(match format {
            Format::Single => text.parse::<f32>().ok()?.to_bits().into(),
            _ => format.from_f64(text.parse().ok()?),
        });
    };
    let bits = |digits: &str, width: u32| {
        u128::from_str_radix(digits, 16).ok().filter(|bits| 128 - bits.leading_zeros() <= width)
    };
    match (hex.split_at_checked(1)?, format) {
        (("H", digits), Format::Half)
        | (("R", digits), Format::BFloat)
        | (("K", digits), Format::X87) => bits(digits, format.bits()),
        // LLVM writes the low half first.
        (("L", digits), Format::Quad) => bits(digits, 128).map(|bits| bits.rotate_left(64)),
        (_, Format::Double) => bits(hex, 64),
        // Converting would quiet a signaling NaN.
        (_, Format::Single) if Format::Double.is_nan(bits(hex, 64)?) => {
            let double = bits(hex, 64)?;
            Some(double >> 32 & format.sign_mask() | format.infinity() | double >> 29 & 0x7f_ffff)
        }
        _ => Some(math::convert(Format::Double, format, bits(hex, 64)?)),
    }
}

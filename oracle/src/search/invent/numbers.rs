//! Integers and floats that are likely to lie on an edge.

use interpreter::math::{self, Format};

use super::{Extremity, Inventor};
use crate::input::Sort;
use crate::search::dictionary::Constants;

impl Inventor<'_> {
    pub(super) fn int(&mut self, width: u32) -> i128 {
        let width = width.min(128);
        if self.extremity == Extremity::Ordinary || width == 1 {
            return self.rng.below(8) as i128;
        }
        let step = self.rng.among([0, 0, 1, -1]);
        // Just off the middle between two floats, where rounding twice goes wrong.
        if self.is_v2()
            && !self.dictionary.roundings.is_empty()
            && self.rng.percent(10)
            && let Some(format) = self
                .rng
                .pick(&self.dictionary.roundings)
                .filter(|format| format.precision() < width - 1)
        {
            let half = self.rng.below((width - 1 - format.precision()) as usize);
            return ((1i128 << format.precision() | self.rng.among([1, 3])) << half)
                .wrapping_add(step);
        }
        let (known, least) = (self.known_int().unwrap_or(0), i128::MIN >> (128 - width));
        match self.rng.below(20) {
            0..=6 => known.wrapping_add(step),
            7..=10 => self.rng.below(12) as i128 - 2,
            11..=13 => self.rng.among([0, -1, least, !least, least + 1, !least - 1]),
            14 => (1i128 << self.rng.below(width as usize)).wrapping_add(step),
            15 => self
                .rng
                .among([
                    known.wrapping_neg(),
                    least.wrapping_sub(known),
                    least.wrapping_add(known),
                    !known,
                ])
                .wrapping_add(step),
            16 => self
                .known_float()
                .map_or(known, |(format, bits)| format.to_f64(bits) as i128)
                .wrapping_add(step),
            17 => self.rng.wide() as i128 >> (127 - self.rng.below(width as usize)),
            _ => self.rng.wide() as i128,
        }
    }

    pub(super) fn float(&mut self, format: Format) -> u128 {
        let sort = Sort::of_lane(interpreter::Lane::float(format));
        if self.extremity == Extremity::Ordinary {
            return format.from_f64(self.rng.below(12) as f64 / 4.0);
        }
        let sign = self.rng.among([0, format.sign_mask()]);
        let (infinity, nan) = (format.infinity(), format.quiet_nan());
        let bits = match (self.rng.below(20), self.known_float()) {
            (0..=8, Some((own, bits))) => math::convert(own, format, bits),
            (0..=12, _) => {
                return sign
                    | self.rng.among([
                        0,
                        0,
                        1,
                        format.one(),
                        format.next_down(infinity),
                        infinity,
                        nan,
                        infinity | 1,
                    ]);
            }
            (13..=15, _) => {
                let int = self.int(32) as i32;
                format.from_f64(int.into())
            }
            (16..=17, _) => {
                sign | format
                    .from_f64(self.rng.word() as f64 / 2f64.powi(48 + self.rng.below(24) as i32))
            }
            // Made by arithmetic, since most bit patterns are no valid `x86_fp80`.
            _ => {
                let span = format.max_exponent() - format.least_exponent();
                let exponent = format.least_exponent() + self.rng.below(span as usize) as i32;
                sign | math::ldexp(
                    format,
                    math::frexp(
                        format,
                        math::from_u128(
                            format,
                            false,
                            self.rng.wide() >> (128 - format.precision()),
                        ),
                    )
                    .0,
                    exponent,
                )
            }
        };
        self.nudge(sort, bits)
    }

    /// `bits`, or one of its two neighbours.
    pub(super) fn nudge(&mut self, sort: Sort, bits: u128) -> u128 {
        match (self.rng.below(4), sort.format()) {
            (0, Some(format)) => format.next_up(bits),
            (1, Some(format)) => format.next_down(bits),
            (0, None) => sort.truncate(bits.wrapping_add(1)),
            (1, None) => sort.truncate(bits.wrapping_sub(1)),
            _ => bits,
        }
    }

    fn constants(&mut self, count: impl Fn(&Constants) -> usize) -> (&Constants, usize) {
        let near = count(&self.dictionary.near) > 0
            && (count(&self.dictionary.anywhere) == 0 || self.rng.percent(60));
        let constants = if near { &self.dictionary.near } else { &self.dictionary.anywhere };
        (constants, self.rng.below(count(constants)))
    }

    pub(super) fn known_int(&mut self) -> Option<i128> {
        let (constants, index) = self.constants(|constants| constants.ints.len());
        constants.ints.get(index).copied()
    }

    fn known_float(&mut self) -> Option<(Format, u128)> {
        let (constants, index) = self.constants(|constants| constants.floats.len());
        constants.floats.get(index).copied()
    }
}

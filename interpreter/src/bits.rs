//! Helpers for integers of 1 to 64 bits, kept zero-extended in a `u64`.

/// The low `width` bits set.
#[inline]
pub(crate) const fn mask(width: u32) -> u64 {
    if width >= 64 { u64::MAX } else { (1 << width) - 1 }
}

/// The sign bit of `width` bits.
#[inline]
pub(crate) const fn sign_bit(width: u32) -> u64 {
    1 << (width - 1)
}

/// `bits` as a signed number of `width` bits.
#[inline]
pub(crate) const fn signed(bits: u64, width: u32) -> i64 {
    ((bits << (64 - width)) as i64) >> (64 - width)
}

/// The number of words that hold `width` bits.
#[inline]
pub(crate) const fn words_for(width: u32) -> usize {
    width.div_ceil(64) as usize
}

/// The number of bits in word `index` of a scalar of `width` bits.
#[inline]
pub(crate) fn word_width(width: u32, index: usize) -> u32 {
    (width - 64 * index as u32).min(64)
}

//! Deciding comparisons between ranges, and learning ranges from comparisons.

use ir::IntPredicate;

use super::{Range, mask};

/// How the bits of an integer are ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Unsigned,
    Signed,
}

/// An integer comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    NotEqual,
    Less(Order),
    LessOrEqual(Order),
    Greater(Order),
    GreaterOrEqual(Order),
}

impl From<IntPredicate> for Relation {
    fn from(predicate: IntPredicate) -> Self {
        use Order::{Signed, Unsigned};
        match predicate {
            IntPredicate::Eq => Self::Equal,
            IntPredicate::Ne => Self::NotEqual,
            IntPredicate::Ugt => Self::Greater(Unsigned),
            IntPredicate::Uge => Self::GreaterOrEqual(Unsigned),
            IntPredicate::Ult => Self::Less(Unsigned),
            IntPredicate::Ule => Self::LessOrEqual(Unsigned),
            IntPredicate::Sgt => Self::Greater(Signed),
            IntPredicate::Sge => Self::GreaterOrEqual(Signed),
            IntPredicate::Slt => Self::Less(Signed),
            IntPredicate::Sle => Self::LessOrEqual(Signed),
        }
    }
}

impl Relation {
    /// The relation that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less(order) => Self::GreaterOrEqual(order),
            Self::LessOrEqual(order) => Self::Greater(order),
            Self::Greater(order) => Self::LessOrEqual(order),
            Self::GreaterOrEqual(order) => Self::Less(order),
        }
    }

    /// The same relation with its operands exchanged.
    pub fn swapped(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less(order) => Self::Greater(order),
            Self::LessOrEqual(order) => Self::GreaterOrEqual(order),
            Self::Greater(order) => Self::Less(order),
            Self::GreaterOrEqual(order) => Self::LessOrEqual(order),
        }
    }

    /// `None` for the two relations that need no order.
    pub fn order(self) -> Option<Order> {
        match self {
            Self::Equal | Self::NotEqual => None,
            Self::Less(order)
            | Self::LessOrEqual(order)
            | Self::Greater(order)
            | Self::GreaterOrEqual(order) => Some(order),
        }
    }

    /// Whether the relation holds between operands that compare as given, in its own order.
    pub fn holds_for(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less(_) => ordering.is_lt(),
            Self::LessOrEqual(_) => ordering.is_le(),
            Self::Greater(_) => ordering.is_gt(),
            Self::GreaterOrEqual(_) => ordering.is_ge(),
        }
    }
}

impl Range {
    pub(super) fn bounds_in(self, order: Order) -> (i128, i128) {
        match order {
            Order::Unsigned => self.unsigned_bounds(),
            Order::Signed => self.signed_bounds(),
        }
    }

    /// Those of `low..=high` that are values of the width in that order.
    pub(super) fn clamp(order: Order, width: u32, low: i128, high: i128) -> Option<Self> {
        let greatest = i128::from(mask(width));
        let (min, max) = match order {
            Order::Unsigned => (0, greatest),
            Order::Signed => (-(greatest >> 1) - 1, greatest >> 1),
        };
        let (low, high) = (low.max(min), high.min(max));
        (low <= high).then(|| Self::wrapping(width, low, high))
    }

    /// Exactly the values `x` for which `x relation y` holds for some `y` in `other`.
    pub fn satisfying(relation: Relation, other: Self) -> Option<Self> {
        let width = other.width();
        let at_most =
            |order, gap| Self::clamp(order, width, i128::MIN, other.bounds_in(order).1 - gap);
        let at_least =
            |order, gap| Self::clamp(order, width, other.bounds_in(order).0 + gap, i128::MAX);
        match relation {
            Relation::Equal => Some(other),
            Relation::NotEqual => Some(match other.as_single() {
                Some(value) => Self::half_open(width, value.wrapping_add(1), value),
                None => Self::full(width),
            }),
            Relation::Less(order) => at_most(order, 1),
            Relation::LessOrEqual(order) => at_most(order, 0),
            Relation::Greater(order) => at_least(order, 1),
            Relation::GreaterOrEqual(order) => at_least(order, 0),
        }
    }

    /// The outcome of the comparison, if it is the same for all members.
    pub fn compare(self, relation: Relation, other: Self) -> Option<bool> {
        let possible = |relation| {
            Self::satisfying(relation, other).and_then(|allowed| self.intersect(allowed)).is_some()
        };
        match (possible(relation), possible(relation.negated())) {
            (true, true) => None,
            (holds, _) => Some(holds),
        }
    }
}

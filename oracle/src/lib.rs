//! Internal to optwitness: whether one module refines another.

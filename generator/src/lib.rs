//! Internal to optwitness: random modules and profiles.
